import logging
import re

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.test import Client, RequestFactory

from jester.core.logs import LogFormatter
from jester.ratings.models import Answer, FriendLink, Rater, Rating, Token

PASSWORD = "a long secret 9"
COOKIE = "jester_visitor"


def rate(browser, joke, value):
    assert browser.post("/rate/", {"joke": joke.pk, "value": value}).status_code == 302


def ratings_of(browser):
    return {row["joke"]: row["value"] for row in browser.get("/data/download/").json()["ratings"]}


def log_in(browser, password=PASSWORD):
    return browser.post("/accounts/login/", {"username": "pat", "password": password})


@pytest.fixture
def member(jokes):
    """A browser that rated two jokes and then signed up."""
    browser = Client()
    rate(browser, jokes[0], 1)
    rate(browser, jokes[1], 2)
    fields = {"username": "pat", "password1": PASSWORD, "password2": PASSWORD}
    assert browser.post("/accounts/signup/", fields).status_code == 302
    return browser


def test_a_devices_ratings_join_an_account_only_when_asked_and_never_replace_its_own(jokes, member):
    phone, own = Client(), {jokes[0].pk: 1, jokes[1].pk: 2}
    rate(phone, jokes[1], -2)
    rate(phone, jokes[2], 3)
    phone.post("/rate/", {"joke": jokes[0].pk, "action": "skip"})
    phone.post("/compare/")
    link = f"/compare/{FriendLink.objects.get().slug}/"
    assert "Are these yours?" in phone.get(log_in(phone).url).text
    assert ratings_of(phone) == own

    phone.post("/accounts/logout/")
    assert ratings_of(phone) == {jokes[0].pk: None, jokes[1].pk: -2, jokes[2].pk: 3}
    log_in(phone)
    assert "Added 1 rating to your account" in phone.post("/accounts/merge/", follow=True).text
    assert ratings_of(phone) == ratings_of(member) == own | {jokes[2].pk: 3}
    assert (Rater.objects.count(), Client().get(link).status_code) == (1, 200)


def test_an_account_is_open_only_while_its_session_is(member):
    stolen = Client()
    stolen.cookies[COOKIE] = member.cookies[COOKIE].value
    assert ratings_of(stolen) == {}
    assert member.get("/history/")["Cache-Control"] == "no-store"
    Session.objects.all().delete()
    assert ratings_of(member) == {}
    log_in(member)
    assert len(ratings_of(member)) == 2


def test_a_page_from_an_ended_session_does_nothing_and_says_so(jokes, member):
    owner = {"owner": member.get("/data/").context["owner"]}
    Session.objects.all().delete()
    replies = [
        member.post("/data/delete/", owner),
        member.post("/rate/", owner | {"joke": jokes[0].pk, "action": "remove"}),
        member.post("/rate/", owner | {"joke": jokes[5].pk, "value": 1}),
    ]
    assert all(
        reply.status_code == 409 and "Nothing was changed" in reply.text for reply in replies
    )
    assert "Nothing was deleted" in member.post("/data/delete/", follow=True).text
    assert Rating.objects.count() == 2


def test_a_page_from_before_signing_up_still_works(jokes, client):
    rate(client, jokes[0], 1)
    owner = client.get("/rate/").context["owner"]
    client.post(
        "/accounts/signup/", {"username": "pat", "password1": PASSWORD, "password2": PASSWORD}
    )
    client.post("/rate/", {"joke": jokes[1].pk, "value": 2, "owner": owner})
    assert len(ratings_of(client)) == 2


def test_log_in_ignores_letter_case_and_sign_up_is_not_for_the_logged_in(member, client):
    assert (
        client.post("/accounts/login/", {"username": "PAT", "password": PASSWORD}).status_code
        == 302
    )
    fields = {"username": "sam", "password1": PASSWORD, "password2": PASSWORD}
    assert "already logged in" in client.post("/accounts/signup/", fields, follow=True).text
    assert User.objects.count() == 1


def test_an_email_can_be_added_changed_and_removed_with_the_password(member):
    for email, password, stored in [
        ("a@example.com", PASSWORD, "a@example.com"),
        ("b@example.com", "wrong", "a@example.com"),
        ("", PASSWORD, ""),
    ]:
        member.post("/accounts/email/", {"email": email, "password": password})
        assert User.objects.get().email == stored


def test_error_pages_know_who_is_logged_in_and_plain_links_lead_somewhere(member):
    page = member.get("/nowhere/").text
    assert ("Log out pat" in page, "Log in" in page) == (True, False)
    assert "You are logged in as pat" in member.get("/accounts/logout/").text
    assert member.get("/compare/").status_code == 200
    assert not FriendLink.objects.exists()


def test_deleting_an_account_leaves_no_failed_log_in_and_no_session(member):
    User.objects.update(email="pat@example.com")
    log_in(Client())
    for name in ("Pat", "pat@example.com", "someone else"):
        Client().post("/accounts/login/", {"username": name, "password": "wrong"})
    member.post("/data/delete/")
    assert [attempt.username for attempt in AccessAttempt.objects.all()] == ["someone else"]
    assert not Session.objects.exists()
    assert not Answer.objects.exists()


@pytest.mark.parametrize(
    "path", ["/accounts/reset/MQ/abc-0123456789/", "/welcome/admin.1a.0123456789/"]
)
def test_logs_hold_no_secret_link(path):
    record = logging.makeLogRecord(
        {"msg": "Failed: %s", "args": (path,), "request": RequestFactory().get(path)}
    )
    assert "0123456789" not in LogFormatter().format(record)


def test_a_cookie_from_before_logging_in_does_not_open_the_account(jokes, member):
    shared, planted = Client(), Client()
    rate(shared, jokes[5], 1)
    planted.cookies[COOKIE] = shared.cookies[COOKIE].value
    log_in(shared)
    shared.post("/accounts/merge/")
    assert ratings_of(planted) == {}


def test_logging_in_over_someone_else_does_not_take_their_ratings(member):
    User.objects.create_user("sam", password=PASSWORD)
    member.post("/accounts/login/", {"username": "sam", "password": PASSWORD})
    assert ratings_of(member) == {}
    assert Rating.objects.count() == 2


def test_changing_the_password_shuts_out_other_devices(member):
    other = Client()
    log_in(other)
    new = {"new_password1": "another one 77", "new_password2": "another one 77"}
    member.post("/accounts/password/", {"old_password": PASSWORD, **new})
    assert len(ratings_of(member)) == 2
    assert ratings_of(other) == {}


def test_reset_is_offered_only_where_mail_is_configured(member, client, settings, mailoutbox):
    assert "Forgotten" not in client.get("/accounts/login/").text
    assert client.get("/accounts/reset/").status_code == 404
    settings.MAIL_CONFIGURED, settings.SITE_URL = True, "https://jokes.example"
    User.objects.update(email="pat@example.com")
    assert "Forgotten" in client.get("/accounts/login/").text
    client.post("/accounts/reset/", {"email": "pat@example.com"})
    form = client.get(re.search(r"https://jokes.example(\S+)", mailoutbox[0].body)[1]).url
    new = {"new_password1": "another one 77", "new_password2": "another one 77"}
    assert "Your password is changed" in client.post(form, new, follow=True).text
    assert len(ratings_of(client)) == 2


def test_guessing_a_password_is_throttled(member, client):
    statuses = [log_in(client, "wrong").status_code for _ in range(10)]
    assert statuses == [200] * 9 + [429]
    assert log_in(client).status_code == 429


def test_anyone_can_delete_their_data_and_only_theirs(jokes, member, client):
    rate(client, jokes[0], 5)
    member.post("/data/delete/")
    assert not User.objects.exists()
    assert ratings_of(client) == {jokes[0].pk: 5}
    client.post("/data/delete/")
    assert not any(model.objects.exists() for model in (Rater, Rating, Token))


def test_tokens_are_stored_hashed(jokes, client):
    rate(client, jokes[0], 1)
    assert client.cookies[COOKIE].value not in Token.objects.get().digest
    assert client.cookies[COOKIE]["httponly"]


def test_an_admin_can_delete_an_account_with_its_ratings(member, admin):
    url = f"/admin/auth/user/{User.objects.get(username='pat').pk}/delete/"
    assert admin.get(url).status_code == 200
    admin.post(url, {"post": "yes"})
    assert not Rating.objects.exists()
