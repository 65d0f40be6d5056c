import pytest
from django.test import Client, RequestFactory

from jester.core import limits
from jester.core.errors import TooManyRequestsError
from jester.core.limits import Limit, client_address

FOREVER = 10**9


@pytest.fixture(autouse=True)
def limits_on(settings):
    settings.RATE_LIMITS = True


def request_from(address, forwarded=None):
    headers = {"X-Forwarded-For": forwarded} if forwarded else {}
    return RequestFactory().get("/", REMOTE_ADDR=address, headers=headers)


@pytest.mark.parametrize(
    ("proxies", "forwarded", "expected"),
    [
        (0, "192.0.2.9", "10.0.0.1"),
        (1, "192.0.2.9, 198.51.100.7", "198.51.100.7"),
        (2, "192.0.2.9, 198.51.100.7, 10.0.0.2", "198.51.100.7"),
        (1, None, "10.0.0.1"),
        (1, "198.51.100.7:4711", "198.51.100.7"),
        (1, "2001:db8::1:2:3:4", "2001:db8::"),
    ],
)
def test_only_our_own_proxies_are_believed(settings, proxies, forwarded, expected):
    settings.PROXIES = proxies
    assert client_address(request_from("10.0.0.1", forwarded)) == expected


def test_a_limit_holds_across_processes_and_for_one_address_only(db):
    one, other = Limit("things", 4, FOREVER), Limit("things", 4, FOREVER)
    for limit in (one, other, one, other):
        limit.spend(request_from("10.0.0.1"))
    with pytest.raises(TooManyRequestsError):
        one.spend(request_from("10.0.0.1"))
    one.spend(request_from("10.0.0.2"))


def test_a_forged_header_does_not_evade_a_limit(jokes, client, monkeypatch):
    monkeypatch.setattr(limits, "NEW_RATERS", Limit("new raters", 3, FOREVER))
    replies = [
        client.post("/api/v1/raters", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(4)
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert int(replies[-1]["Retry-After"]) > 0


def test_a_class_of_300_behind_one_address_meets_no_limit(jokes):
    statuses = set()
    for pupil in range(300):
        browser = Client()
        statuses |= {
            browser.post("/rate/", {"joke": jokes[0].pk, "value": 1}).status_code,
            browser.post("/suggest/", {"text": f"Joke {pupil}"}).status_code,
            browser.post(f"/jokes/{jokes[0].pk}/report/", {"reason": "other"}).status_code,
        }
    for _ in range(300 * 30):  # a rating each every two seconds, for a minute
        limits.RATINGS.spend(request_from("127.0.0.1"))
    assert statuses == {302}


def test_one_visitor_cannot_flood_the_queue(jokes, client):
    replies = [client.post("/suggest/", {"text": f"Joke {n}"}) for n in range(62)]
    assert replies[0].status_code == 302
    assert any(b"Too many suggestions" in reply.content for reply in replies)


def test_an_oversized_body_is_refused(client, db):
    for path in ("/api/v1/ratings", "/suggest/", "/admin/transfer/import/add/"):
        assert client.post(path, "x" * 70_000, "application/json").status_code == 413
