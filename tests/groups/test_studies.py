import csv
import threading
import time
from contextlib import closing

import pytest
from django.db import connection
from django.test import Client

from jester.core.database import writing
from jester.core.staff import admin_url
from jester.groups.participants import participants
from jester.jokes.gauge_sets import active_gauge_set
from jester.ratings.membership import join_afresh
from jester.ratings.models import CERTAIN, Answer, Protocol, Rater, RaterGroup, Rating
from tests.factories import command
from tests.groups.conftest import JSON, Member

pytestmark = pytest.mark.django_db


def consenting(group, query="PROLIFIC_PID=p1", client=None):
    client = client or Client()
    assert client.post(f"{group.join_path}?{query}", {"agree": ""}).status_code == 302
    return client


def answer(client, group, count):
    path = f"/study/{group.code}/"
    for value in range(count):
        joke = client.get(path).context["joke"]["id"]
        client.post(path, {"joke": joke, "value": value})
    return client.get(path)


def test_nothing_is_stored_before_consent_or_for_someone_who_declines(study, client):
    link = f"{study().join_path}?PROLIFIC_PID=p1"
    assert "May we?" in client.get(link).text
    assert "Nothing about you has been stored" in client.post(link, {"decline": ""}).text
    assert not Rater.objects.exists()


def test_a_participant_is_fresh_resumes_and_counts_once(study, jokes, client):
    group = study()
    client.post("/rate/", {"joke": jokes[0].pk, "value": 9})
    offered = answer(consenting(group, client=client), group, 1).context["joke"]
    again = client.get(f"{group.join_path}?PROLIFIC_PID=p1", follow=True)
    assert (again.context["joke"], again.context["progress"]) == (offered, "Joke 2 of 4")
    elsewhere = Client().post(f"{group.join_path}?workerId=p1", {"agree": ""})
    assert elsewhere.status_code == 409
    assert group.members.count() == 1
    answer(client, group, 3)
    assert [value for _, value in client.get("/history/").context["page"]] == [9]


@pytest.mark.parametrize("query", ["", "PROLIFIC_PID=p1", "sid={{%PID%}}", "sid==1%2B1"])
def test_a_named_id_must_be_there_and_usable(study, client, query):
    link = f"{study(id_parameter='sid').join_path}?{query}"
    assert client.post(link, {"agree": ""}).status_code == 422


def test_each_order_and_its_probabilities(study, jokes):
    listed = [joke.pk for joke in jokes[20:10:-1]]

    def served(order):
        Answer.objects.all().delete()
        group = study(order=order, joke_ids=listed)
        visits = [tuple(Member(group).rate([1, 2, 3, 4])) for _ in range(12)]
        return set(visits), {round(CERTAIN / each.probability) for each in Answer.objects.all()}

    assert served("fixed") == ({tuple(listed[:4])}, {1})
    visits, chances = served("shuffled")
    assert len(visits) > 4
    assert ({frozenset(each) for each in visits}, chances) == (
        {frozenset(listed[:4])},
        {1, 2, 3, 4},
    )
    visits, chances = served("sampled")
    assert len({joke for each in visits for joke in each} & set(listed)) > 4
    assert chances == {7, 8, 9, 10}
    assert {joke for each in served("recommended")[0] for joke in each} <= set(listed)


def test_recommended_from_all_starts_with_the_gauge_and_ends_at_n(study):
    member = Member(study(order="recommended", n_jokes=7))
    assert member.rate(range(7))[:5] == active_gauge_set().joke_ids()
    assert member.next is None


def test_the_server_keeps_a_participant_to_the_protocol(study, jokes):
    member = Member(
        study(order="fixed", return_url="https://panel.example/done?a=1"), participant="p+1"
    )
    [first] = member.rate([1])
    refused = [
        member.post("undo"),
        member.post("ratings", joke=first, value=2),
        member.post("ratings", joke=jokes[50].pk, value=2),
        member.client.delete(f"/api/v1/ratings/{first}"),
        member.client.get("/api/v1/recommendations"),
        member.client.get("/api/v1/completion"),
    ]
    assert {response.status_code for response in refused} == {403}
    assert member.post("ratings", joke=first, value=1).json()["next"] == member.next
    member.rate([2, 3, 4])
    assert member.client.get("/api/v1/completion").json() == {
        "code": "C0FFEE",
        "url": "https://panel.example/done?a=1&participant=p%2B1",
    }


def test_the_rest_of_the_site_is_shut_until_the_end_and_so_is_the_code(study, jokes):
    group = study(return_url="https://panel.example/{id}/done")
    client = consenting(group)
    page = answer(client, group, 3)
    assert not any(word in page.text for word in ("C0FFEE", "panel.example", "predicted", "Undo"))
    for path in ("/", "/jokes/", f"/jokes/{jokes[0].pk}/", "/taste/", "/history/", "/rate/"):
        assert client.get(path).url == f"/study/{group.code}/"
    assert client.post("/rate/", {"joke": jokes[0].pk, "value": 1}, JSON).status_code == 409
    end = answer(client, group, 1).text
    assert "C0FFEE" in end
    assert "https://panel.example/p1/done" in end
    assert client.get("/jokes/").status_code == 200


def test_staff_see_who_finished_and_who_failed_the_check(study, curator, admin):
    group = study(attention_check=True)
    for name, tap in (("careful", -9.5), ("careless", 3)):
        client = consenting(group, f"workerId={name}")
        assert "not a joke" in answer(client, group, 2).text
        for value in (tap, -10):  # only the first counts
            client.post(f"/study/{group.code}/check/", {"value": value})
        answer(client, group, 2)
    answer(consenting(group, "workerId=halfway"), group, 1)
    assert [
        (p.participant, p.finished, p.rated, p.attention_check) for p in participants(group)
    ] == [
        ("careful", True, 4, "passed"),
        ("careless", True, 4, "failed"),
        ("halfway", False, 1, "not taken"),
    ]
    assert "careless" in admin.get(admin_url(group)).text
    assert "careless" not in curator.get(admin_url(group)).text
    for path in (
        f"ratings/ratergroup/{group.pk}/participants.csv",
        "transfer/import/export/answers.csv",
    ):
        assert curator.get(f"/admin/{path}").status_code == 403
        assert b"careless" in admin.get(f"/admin/{path}").getvalue()


def test_withdrawing_removes_the_id_and_the_answers(study, tmp_path):
    group = study()
    client = consenting(group)
    answer(client, group, 2)
    client.post(f"/study/{group.code}/leave/")
    command("export_answers", tmp_path / "a.csv")
    assert list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines())) == []
    assert not (group.members.exists() or Rating.objects.exists())


def test_staff_make_a_study_whose_protocol_is_fixed_once_someone_begins(jokes, curator):
    form = {
        "name": "Ours",
        "protocol-TOTAL_FORMS": 1,
        "protocol-INITIAL_FORMS": 0,
        "protocol-0-consent": "May we?",
        "protocol-0-order": "fixed",
        "protocol-0-n_jokes": 3,
        "protocol-0-joke_ids": f"{jokes[5].pk}, {jokes[2].pk}",
    }
    assert "only 2 jokes" in curator.post("/admin/ratings/ratergroup/add/", form).text
    form["protocol-0-n_jokes"] = 2
    page = curator.post("/admin/ratings/ratergroup/add/", form).url
    assert Member(RaterGroup.objects.get()).next["id"] == jokes[5].pk
    form |= {"protocol-INITIAL_FORMS": 1, "protocol-0-id": Protocol.objects.get().pk}
    curator.post(page, form | {"protocol-0-n_jokes": 1, "closed": "on"})
    assert (Protocol.objects.get().n_jokes, RaterGroup.objects.get().closed) == (2, True)


@pytest.mark.django_db(transaction=True)
def test_a_protocol_saved_just_as_the_first_participant_joins_is_left_as_it_was(study, admin):
    group, has_joined = study(), threading.Event()

    def join_slowly():
        with closing(connection), writing():
            join_afresh(group, "a token")
            has_joined.set()
            time.sleep(0.5)

    form = {"name": "Ours", "protocol-TOTAL_FORMS": 1, "protocol-INITIAL_FORMS": 1}
    fields = {"id": group.protocol.pk, "consent": "May we?", "order": "fixed", "n_jokes": 1}
    form |= {f"protocol-0-{name}": value for name, value in fields.items()}
    joining = threading.Thread(target=join_slowly)
    joining.start()
    has_joined.wait(10)
    admin.post(admin_url(group), form)
    joining.join()
    assert (Protocol.objects.get().n_jokes, RaterGroup.objects.get().name) == (4, "Ours")


@pytest.mark.django_db(transaction=True)
def test_a_study_survives_backup_and_restore(study, tmp_path):
    member = Member(study(), participant="p1")
    member.rate([1, 2])
    command("backup", tmp_path / "site.backup")
    command("restore", tmp_path / "site.backup", "--overwrite")
    member.rate([3, 4])
    [row] = participants(RaterGroup.objects.get())
    assert (row.participant, row.finished, row.rated) == ("p1", True, 4)
