"""Poor connections, against the real server."""

import json
import resource
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse, IncompleteRead
from types import SimpleNamespace

import pytest

from jester.operations.environ import environ_of
from tests.harness.api import ApiVisitor


def begin(site, visitor, headers, body):
    link = socket.create_connection(("127.0.0.1", site.port), timeout=30)
    head = "POST /api/v1/ratings HTTP/1.1\r\nHost: localhost\r\n"
    head += f"Authorization: Bearer {visitor.token}\r\n"
    link.sendall(f"{head}{headers}\r\n\r\n{body}".encode())
    return link


def status_on(link):
    with link:
        response = HTTPResponse(link)
        response.begin()
        return response.status


def few_open_files():
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))


def test_only_whole_requests_are_acted_on_and_stalled_ones_hold_nobody_up(site):
    visitor = ApiVisitor.at(site.start("--only", "web", preexec_fn=few_open_files).port)
    body = json.dumps({"joke": 1, "value": -9.75})
    with ExitStack() as stalled:
        for _ in range(600):
            stalled.enter_context(begin(site, visitor, "Content-Length: 30", body[:10]))
        cut_short = begin(site, visitor, f"Content-Length: {len(body) + 5}", body)
        cut_short.shutdown(socket.SHUT_WR)
        assert b" 200 " not in cut_short.recv(100)
        cut_short.close()
        unfinished = begin(
            site, visitor, "Transfer-Encoding: chunked", f"{len(body):x}\r\n{body}\r\n"
        )
        unfinished.shutdown(socket.SHUT_WR)
        assert b" 200 " not in unfinished.recv(100)
        unfinished.close()
        assert ApiVisitor.at(site.port, visitor.token).ratings() == {}

        chunks = "".join(f"{len(piece):x}\r\n{piece}\r\n" for piece in (body[:9], body[9:], ""))
        assert status_on(begin(site, visitor, "Transfer-Encoding: chunked", chunks)) == 200
        assert visitor.ratings() == {1: -9.75}
        assert site.health()["checks"]["database"]

    link = HTTPConnection("127.0.0.1", site.port)
    for large in (b"x" * 70_000, [b"x" * 70_000]):  # a list is sent in chunks
        link.request("POST", "/admin/login/", large)
        assert link.getresponse().status == 413
        link.close()


@pytest.mark.slow
def test_a_request_that_stalls_is_given_up_on(site):
    visitor = ApiVisitor.at(site.start("--only", "web").port)
    assert status_on(begin(site, visitor, "Content-Length: 30", '{"joke": 1')) == 408


BREAK_EXPORTS = """
from django.db import connection
from django.test import Client
browser = Client()
admin = User.objects.create_superuser("ada")
browser.force_login(admin, "django.contrib.auth.backends.ModelBackend")
connection.cursor().execute("ALTER TABLE ratings_rater RENAME TO gone")
print(browser.cookies["jester_session"].value)
"""


def test_an_export_that_fails_half_way_looks_broken(site):
    site.start("--only", "web")
    headers = {"Cookie": f"jester_session={site.python(BREAK_EXPORTS)}"}
    with (
        closing(HTTPConnection("127.0.0.1", site.port)) as link,
        pytest.raises((IncompleteRead, ConnectionError)),
    ):
        link.request("GET", "/admin/transfer/import/export/ratings.csv", headers=headers)
        link.getresponse().read()


def test_a_header_with_underscores_cannot_pass_for_the_proxys():
    headers = {"x-forwarded-for": "198.51.100.7", "x_forwarded_for": "192.0.2.9"}
    scope = SimpleNamespace(
        server="[::1]:80",
        client="[::1]:9",
        method="GET",
        path="/",
        query_string="",
        scheme="http",
        headers=headers,
    )
    environ = environ_of(scope)
    assert (environ["HTTP_X_FORWARDED_FOR"], environ["REMOTE_ADDR"]) == ("198.51.100.7", "::1")
