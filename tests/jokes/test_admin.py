from django.contrib.admin.models import LogEntry
from django.test import Client

from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import Joke, Report, Status
from tests.factories import rater_with


def act(client, model, action, items, **more):
    data = {"action": action, "_selected_action": [item.pk for item in items], **more}
    return client.post(f"/admin/jokes/{model}/", data, follow=True)


def test_suggestions_are_invisible_until_approved_in_bulk(jokes, curator, client):
    for text in ("A brand new quip", "A dud", jokes[0].text.upper()):
        client.post("/suggest/", {"text": text})
    good, *bad = Joke.objects.filter(status=Status.SUGGESTED).order_by("pk")
    assert client.get(f"/jokes/{good.pk}/").status_code == 404
    assert b"brand new" not in client.get("/jokes/?sort=newest").content
    assert client.post("/rate/", {"joke": good.pk, "value": 1}).status_code == 404
    queue = curator.get("/admin/jokes/suggestion/").text
    assert queue.count("warning-text") == 1
    assert f"/admin/jokes/joke/{jokes[0].pk}/change/" in queue

    act(curator, "suggestion", "approve", [good])
    act(curator, "suggestion", "reject", bad)
    assert b"brand new" in client.get("/jokes/?sort=newest").content
    assert Joke.objects.filter(status=Status.REJECTED).count() == 2
    assert LogEntry.objects.count() == 3


def test_upholding_a_report_retires_the_joke_which_can_be_restored(jokes, curator):
    for _ in range(2):
        Client().post(f"/jokes/{jokes[1].pk}/report/", {"reason": "offensive"})
    act(curator, "report", "uphold", Report.objects.all()[:1])
    assert not Report.objects.filter(closed=False).exists()
    assert Client().get(f"/jokes/{jokes[1].pk}/").status_code == 404
    act(curator, "joke", "restore", [jokes[1]])
    assert Client().get(f"/jokes/{jokes[1].pk}/").status_code == 200


def test_only_jokes_that_are_not_in_use_can_be_deleted(jokes, curator):
    gauge = active_gauge_set().joke_ids()
    rated, unused = [joke for joke in jokes if joke.pk not in gauge][:2]
    rater_with({rated.pk: 3})
    for joke_id in (rated.pk, gauge[0]):
        reply = curator.post(f"/admin/jokes/joke/{joke_id}/delete/", {"post": "yes"})
        assert "Retire it instead" in reply.text
    act(curator, "joke", "delete_selected", [rated, unused], post="yes")
    assert Joke.objects.count() == len(jokes)
    curator.post(f"/admin/jokes/joke/{unused.pk}/delete/", {"post": "yes"})
    assert Joke.objects.count() == len(jokes) - 1


def test_a_curator_adds_and_edits_a_joke(jokes, curator, client):
    curator.post("/admin/jokes/joke/add/", {"text": "One\r\nTwo", "status": "live"})
    joke = Joke.objects.get(text="One\nTwo")
    curator.post(f"/admin/jokes/joke/{joke.pk}/change/", {"text": "Three", "status": "live"})
    assert "Three" in client.get(f"/jokes/{joke.pk}/").text


def test_a_form_opened_earlier_cannot_undo_newer_work(jokes, curator):
    page = f"/admin/jokes/joke/{jokes[9].pk}/change/"
    form = {"text": "Edited", "status": "live", "version": curator.get(page).context["version"]}
    act(curator, "joke", "retire", [jokes[9]])
    reply = curator.post(page, form)
    assert "has changed since you opened" in reply.text
    assert "Edited" in reply.text
    assert Joke.objects.get(pk=jokes[9].pk).status == Status.RETIRED
    assert "dealt with already" in act(curator, "joke", "retire", [jokes[9]]).text
    assert LogEntry.objects.count() == 1
    assert "View on site" not in curator.get(page).text


def test_suggestions_and_reports_are_settled_on_their_own_pages(jokes, curator):
    suggestion = Joke.objects.create(text="A quip", status=Status.SUGGESTED)
    report = Report.objects.create(joke=jokes[9])
    page = f"/admin/jokes/suggestion/{suggestion.pk}/change/"
    assert 'value="approve"' in curator.get(page).text
    curator.post(page, {"text": "A better quip", "do": "approve"})
    curator.post(f"/admin/jokes/report/{report.pk}/change/", {"do": "uphold"})
    assert Joke.objects.get(text="A better quip").status == Status.LIVE
    assert Joke.objects.get(pk=jokes[9].pk).status == Status.RETIRED


def test_search_by_id_and_warnings_of_twins_and_an_emptied_gauge(jokes, curator):
    assert (
        jokes[76] in curator.get(f"/admin/jokes/joke/?q={jokes[76].pk}").context["cl"].result_list
    )
    twin = {"text": jokes[0].text, "status": "live"}
    assert "much the same as" in curator.post("/admin/jokes/joke/add/", twin, follow=True).text
    gauge = Joke.objects.filter(pk__in=active_gauge_set().joke_ids())
    assert "newcomers get no warm-up" in act(curator, "joke", "retire", gauge).text
