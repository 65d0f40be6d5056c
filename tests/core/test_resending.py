"""Any form, sent twice at once, as a double tap sends it."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from jester.jokes.models import Joke, Report

pytestmark = pytest.mark.django_db(transaction=True)
PASSWORD = "a long secret 9"
SIGN_UP = {"username": "pat", "password1": PASSWORD, "password2": PASSWORD}


def form_on(browser, path, fields):
    return fields | {
        "csrfmiddlewaretoken": re.search(r'token" value="(\w+)"', browser.get(path).text)[1]
    }


def double_tap(browser, path, fields):
    """Both leave with the same cookies. Returns the browser as each reply would leave it."""
    form, twins = form_on(browser, path, fields), [Client(enforce_csrf_checks=True) for _ in "ab"]

    def send(twin):
        twin.cookies = deepcopy(browser.cookies)
        try:
            return twin.post(path, form).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(send, twins)) == [302, 302]
    return twins


def test_signing_up_and_changing_the_password(jokes, client):
    client.post("/rate/", {"joke": jokes[0].pk, "value": 1})
    twins = double_tap(client, "/accounts/signup/", SIGN_UP)
    assert all(
        "We hold 1 rating of yours, in the account pat" in twin.get("/data/").text for twin in twins
    )
    change = {
        "old_password": PASSWORD,
        "new_password1": "another 77",
        "new_password2": "another 77",
    }
    twins = double_tap(twins[1], "/accounts/password/", change)
    assert all("Log out pat" in twin.get("/data/").text for twin in twins)


def test_a_report_is_one_but_a_fresh_form_is_another(jokes, client):
    for count in (1, 2):
        double_tap(client, f"/jokes/{jokes[0].pk}/report/", {"reason": "other"})
        assert Report.objects.count() == count


def test_the_admins_forms(curator):
    double_tap(curator, "/admin/jokes/joke/add/", {"text": "Once", "status": "live"})
    assert Joke.objects.count() == 1


def test_another_site_cannot_have_a_log_in_resent(client):
    form = form_on(client, "/accounts/signup/", SIGN_UP)
    client.post("/accounts/signup/", form, headers={"Origin": "http://testserver"})
    victim = Client(enforce_csrf_checks=True)
    reply = victim.post("/accounts/signup/", form, headers={"Origin": "http://evil.example"})
    assert (User.objects.count(), reply.status_code, "jester_session" in victim.cookies) == (
        1,
        403,
        False,
    )
