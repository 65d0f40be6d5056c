import json
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from jester.operations import first_admin
from jester.ratings.models import Rater
from tests.factories import command, run_jobs


def test_status(transactional_db, visitor):
    visitor.rate(1)
    visitor.skip()
    status = json.loads(command("status", "--json"))
    assert [status[key] for key in ("jokes", "raters", "ratings", "model")] == [172, 1, 1, None]
    command("train")
    assert json.loads(command("status", "--json"))["model"]["algorithm"] == "AdaptiveEigentaste"
    assert "AdaptiveEigentaste" in command("status")


def test_health_is_degraded_until_a_worker_is_seen(jokes, client):
    reply = client.get("/health/")
    assert (reply.status_code, reply.json()["status"]) == (200, "degraded")
    run_jobs()
    assert client.get("/health/").json()["status"] == "ok"


def test_metrics_need_the_token(visitor, client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "sesame"
    assert client.get("/metrics", headers={"Authorization": "Bearer barley"}).status_code == 404
    visitor.rate(1)
    run_jobs()
    text = client.get("/metrics", headers={"Authorization": "Bearer sesame"}).text
    assert 'jester_request_seconds_count{status="200",view="api:rate"}' in text
    assert "jester_ratings 1.0" in text


def test_the_dashboard_shows_the_figures_and_the_queues(visitor, curator, client):
    assert "No worker has been seen" in curator.get("/admin/").text
    visitor.rate(1)
    client.post("/suggest/", {"text": "Hello"})
    run_jobs()
    page = curator.get("/admin/").text
    assert "<b>1</b> suggestions waiting" in page
    assert "Raters who answered each gauge joke. 1: 1; 2: 0" in page
    assert "No worker has been seen" not in page


def test_the_welcome_link_makes_one_admin_only(db, client):
    link = first_admin.welcome_path()
    for path, name in ((f"{link[:-3]}x/", "forger"), (link, "first"), (link, "second")):
        client.post(
            path, {"username": name, "password1": "long secret 9", "password2": "long secret 9"}
        )
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


def test_health_and_metrics_answer_at_any_address(jokes, client, settings):
    settings.METRICS_TOKEN = "sesame"
    headers = {"Host": "192.0.2.7:8000", "Authorization": "Bearer sesame"}
    statuses = [
        client.get(path, headers=headers).status_code for path in ("/health/", "/metrics", "/")
    ]
    assert statuses == [200, 200, 400]


def test_the_dashboard_drops_flagged_scripts_deleted_users_and_old_visitors(
    visitor, client, curator
):
    def shown():
        run_jobs("chores")
        run_jobs("chores")
        activity = curator.get("/admin/").context["dashboard"]["activity"]
        return activity["served"]["all"]["mean"], activity["gauge"]["started"]

    visitor.rate(2)
    visitor.through(client).finish_gauge(-10)  # faster than anyone reads
    assert shown() == (2, 1)
    visitor.through(client).rate(-4)
    Rater.objects.filter(pk=Rater.objects.last_id()).update(user=User.objects.create_user("pat"))
    assert shown() == (-1, 2)
    Rater.objects.filter(user=None).update(created_at=timezone.now() - timedelta(days=20))
    User.objects.filter(username="pat").delete()
    assert shown() == (2, 0)
