from typing import Any

from django.db import migrations

from jester.core.database import check_keys_at_once

RATE, SKIP = 1, 3
FROM_RATINGS = [
    f"""
    INSERT INTO ratings_answer
        (rater_id, number, joke_id, action, value, answered, time, reason, predicted, baseline)
    SELECT rater_id, ROW_NUMBER() OVER (PARTITION BY rater_id ORDER BY rated_at, joke_id), joke_id,
        CASE WHEN value IS NULL THEN {SKIP} ELSE {RATE} END,
        value, 1, rated_at, reason, predicted, baseline
    FROM ratings_rating WHERE rated_at IS NOT NULL
    """,
    """
    UPDATE ratings_rating SET number = answer.number FROM ratings_answer AS answer
    WHERE answer.rater_id = ratings_rating.rater_id AND answer.joke_id = ratings_rating.joke_id
    """,
]
FORGET = "DELETE FROM ratings_rating WHERE rater_id = NEW.rater_id AND joke_id = NEW.joke_id;"
KEEP = """
    INSERT INTO ratings_rating
        (rater_id, joke_id, value, number, rated_at, reason, predicted, baseline)
    VALUES (
        NEW.rater_id, NEW.joke_id, NEW.value, NEW.number, NEW.time,
        NEW.reason, NEW.predicted, NEW.baseline
    )
    ON CONFLICT (rater_id, joke_id) DO UPDATE
    SET value = excluded.value, number = excluded.number, rated_at = excluded.rated_at;
"""
ON_EACH = "AFTER INSERT ON ratings_answer FOR EACH ROW"
TRIGGERS = {
    "sqlite": [
        f"CREATE TRIGGER keep_rating {ON_EACH} WHEN NEW.answered = 1 BEGIN {KEEP} END",
        f"CREATE TRIGGER forget_rating {ON_EACH} WHEN NEW.answered = 0 BEGIN {FORGET} END",
    ],
    "postgresql": [
        f"""
        CREATE OR REPLACE FUNCTION follow_answer() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN IF NEW.answered = 1 THEN {KEEP} ELSE {FORGET} END IF; RETURN NULL; END $$
        """,
        f"CREATE TRIGGER follow_answer {ON_EACH} EXECUTE FUNCTION follow_answer()",
    ],
}


def start_the_log(apps: Any, editor: Any) -> None:
    """Each rating that a visitor gave becomes an answer. From here on, ratings follow answers."""
    if editor.connection.vendor == "sqlite":
        with editor.connection.cursor() as cursor:
            cursor.execute("SELECT sql FROM sqlite_master WHERE name = 'ratings_answer'")
            [table] = cursor.fetchone()
        editor.execute("DROP TABLE ratings_answer")
        editor.execute(f"{table} WITHOUT ROWID")
    for statement in FROM_RATINGS:
        editor.execute(statement)
    check_keys_at_once()
    for statement in TRIGGERS[editor.connection.vendor]:
        editor.execute(statement)


def leave_accounts_to_their_sessions(apps: Any, editor: Any) -> None:
    apps.get_model("ratings", "Token").objects.filter(rater__user__isnull=False).delete()


class Migration(migrations.Migration):
    dependencies = [("ratings", "0003_answers")]
    operations = [
        migrations.RunPython(start_the_log),
        migrations.RunPython(leave_accounts_to_their_sessions),
    ]
