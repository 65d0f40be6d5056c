import json

from django.contrib.auth.models import User

from jester.operations import first_admin, tasks
from tests.factories import command


def test_status(transactional_db, visitor):
    visitor.rate(1)
    visitor.skip()
    status = json.loads(command("status", "--json"))
    assert [status[key] for key in ("jokes", "raters", "ratings", "model")] == [128, 1, 1, None]
    command("train")
    assert json.loads(command("status", "--json"))["model"]["algorithm"] == "AdaptiveEigentaste"
    assert "AdaptiveEigentaste" in command("status")


def test_health_is_degraded_until_a_worker_is_seen(jokes, client):
    reply = client.get("/health/")
    assert (reply.status_code, reply.json()["status"]) == (200, "degraded")
    tasks.tend()
    assert client.get("/health/").json()["status"] == "ok"


def test_metrics_need_the_token(visitor, client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "sesame"
    assert client.get("/metrics", headers={"Authorization": "Bearer barley"}).status_code == 404
    visitor.rate(1)
    tasks.tend()
    text = client.get("/metrics", headers={"Authorization": "Bearer sesame"}).text
    assert 'jester_request_seconds_count{status="200",view="api:rate"}' in text
    assert "jester_ratings 1.0" in text


def test_the_dashboard_shows_the_figures_and_the_queues(visitor, curator, client):
    assert "No worker has been seen" in curator.get("/admin/").text
    visitor.rate(1)
    client.post("/suggest/", {"text": "Hello"})
    tasks.tend()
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
