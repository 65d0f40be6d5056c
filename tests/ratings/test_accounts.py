import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from jester.ratings.models import Rater, Rating, Token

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


def test_ratings_merge_on_logging_in_from_another_device(jokes, member):
    phone = Client()
    rate(phone, jokes[1], -2)
    rate(phone, jokes[2], 3)
    phone.post("/rate/", {"joke": jokes[0].pk, "action": "skip"})
    log_in(phone)
    expected = {jokes[0].pk: 1, jokes[1].pk: -2, jokes[2].pk: 3}
    assert ratings_of(phone) == ratings_of(member) == expected
    assert Rater.objects.count() == 1


def test_after_logging_out_neither_the_next_person_nor_the_old_cookie_sees_anything(member):
    stolen = Client()
    stolen.cookies[COOKIE] = member.cookies[COOKIE].value
    assert len(ratings_of(stolen)) == 2
    assert member.get("/history/")["Cache-Control"] == "no-store"
    member.post("/accounts/logout/")
    assert ratings_of(member) == ratings_of(stolen) == {}
    log_in(member)
    assert len(ratings_of(member)) == 2


def test_a_cookie_from_before_logging_in_does_not_open_the_account(jokes, member):
    shared, planted = Client(), Client()
    rate(shared, jokes[5], 1)
    planted.cookies[COOKIE] = shared.cookies[COOKIE].value
    log_in(shared)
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
    client.post(form, {"new_password1": "another one 77", "new_password2": "another one 77"})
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


def test_tokens_are_stored_hashed(member):
    assert member.cookies[COOKIE].value not in Token.objects.get().digest
    assert member.cookies[COOKIE]["httponly"]


def test_an_admin_can_delete_an_account_with_its_ratings(member, admin):
    url = f"/admin/auth/user/{User.objects.get(username='pat').pk}/delete/"
    assert admin.get(url).status_code == 200
    admin.post(url, {"post": "yes"})
    assert not Rating.objects.exists()
