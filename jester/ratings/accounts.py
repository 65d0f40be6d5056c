"""How ratings follow a visitor into an account, and leave with them."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db import connection, transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest

from jester.core.models import Site
from jester.ratings.cookies import replace_token, token_of
from jester.ratings.models import STEPS, Rater, Rating, Token, moment_of
from jester.ratings.visitors import Visitor, digest_of

# Where both answered a joke, a rating beats a skip, and otherwise the later answer stands.
MERGE = """
    INSERT INTO ratings_rating (rater_id, joke_id, value, rated_at, reason, predicted, baseline)
    SELECT %s, joke_id, value, rated_at, reason, predicted, baseline
    FROM ratings_rating WHERE rater_id = %s
    ON CONFLICT (rater_id, joke_id) DO UPDATE
    SET value = excluded.value, rated_at = excluded.rated_at
    WHERE excluded.value IS NOT NULL
        AND (ratings_rating.value IS NULL OR excluded.rated_at > ratings_rating.rated_at)
"""


@receiver(user_logged_in)
@transaction.atomic
def adopt_anonymous_ratings(request: HttpRequest, user: User, **_: Any) -> None:
    token = Token.objects.filter(digest=digest_of(token_of(request)))
    unowned = Rater.objects.select_for_update().filter(user=None, pk__in=token.values("rater"))
    anonymous, own = unowned.first(), Rater.objects.filter(user=user).first()
    if anonymous and own:
        with connection.cursor() as cursor:
            cursor.execute(MERGE, [own.pk, anonymous.pk])
        anonymous.delete()
        Site.note_data_change()
    elif anonymous:
        anonymous.user, own = user, anonymous
        anonymous.save(update_fields=["user"])
    # Whoever knew the old token must not get the account with it.
    token.delete()
    fresh = replace_token(request)
    if own:
        Token.objects.create(digest=digest_of(fresh), rater=own)


@receiver(user_logged_out)
def forget_browser(request: HttpRequest, user: User | None, **_: Any) -> None:
    token = Token.objects.filter(digest=digest_of(token_of(request)), rater__user__isnull=False)
    if token.delete()[0] or user:
        replace_token(request)


@receiver(post_save, sender=User)
def revoke_tokens_with_sessions(instance: User, **_: Any) -> None:
    password_changed = getattr(instance, "_password", None) is not None
    if password_changed or not instance.is_active:
        Token.objects.filter(rater__user=instance).delete()


def personal_data(visitor: Visitor, user: User | None) -> dict[str, Any]:
    answers = Rating.objects.filter(rater=visitor.rater_id or 0).select_related("joke")
    return {
        "account": user and {"name": user.username, "email": user.email, "since": user.date_joined},
        "ratings": [
            {
                "joke": answer.joke_id,
                "text": answer.joke.text,
                "value": None if answer.value is None else answer.value / STEPS,
                "time": answer.rated_at and moment_of(answer.rated_at),
                "reason": answer.get_reason_display(),
                "predicted": None if answer.predicted is None else answer.predicted / STEPS,
            }
            for answer in answers.order_by("rated_at")
        ],
    }


@transaction.atomic
def erase(visitor: Visitor, user: User | None = None) -> None:
    """Delete a rater, and their account unless it is one that runs the site."""
    # Locked, so that a rating in flight lands before this or not at all.
    list(Rater.objects.select_for_update().filter(pk=visitor.rater_id or 0))
    Rater.objects.filter(pk=visitor.rater_id or 0).delete()
    if user and not user.is_staff:
        user.delete()
    Site.note_data_change()
