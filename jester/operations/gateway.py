"""Between the web server and Django: a request gets a thread only once all of it has arrived.

Granian speaks HTTP, and calls this through its RSGI interface, on an event loop.
"""

import asyncio
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.contrib import auth
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse
from granian.rsgi import RSGIProtocolClosed, RSGIReadError

from jester import wsgi  # first, since it sets Django up
from jester.core.database import drop_dead_connection
from jester.core.middleware import BODY_LIMIT, STAFF_BODY_LIMIT
from jester.operations.environ import Environ, environ_of
from jester.operations.threads import Threads

BODY_SECONDS = 15
UPLOAD_SECONDS = 900
HEALTH_SECONDS = 4
DOWN = b'{"status": "down", "checks": {"database": false}}'
JSON = ("Content-Type", "application/json")
CUT_SHORT = b'{"detail": "The request did not all arrive, so nothing was done."}'
# Each thread holds a database connection. Passwords, mail and staff's work can be slow, so they
# have threads of their own, and ratings never queue behind them.
VISITORS, SLOW_WORK = Threads(5), Threads(3)
SLOW_PATHS = ("/accounts/", "/admin/", "/welcome/", "/data/")


async def application(scope: Any, protocol: Any) -> None:
    environ = environ_of(scope)
    threads = SLOW_WORK if environ["PATH_INFO"].startswith(SLOW_PATHS) else VISITORS
    try:
        await _receive(environ, protocol)
    except (TimeoutError, RSGIReadError):
        protocol.write_bytes(408, [JSON, ("Connection", "close")], CUT_SHORT)
        return
    responding = threads.run(_respond, environ)
    if environ["PATH_INFO"] == "/health/":
        await asyncio.wait([responding], timeout=HEALTH_SECONDS)
        if responding.cancel():  # a database that has frozen gives no error to report
            protocol.write_bytes(503, [JSON], DOWN)
            return
    status, headers, response = await responding
    if response.streaming:
        await _send_stream(response, protocol.writer(status, headers), threads)
    else:
        protocol.write_bytes(status, headers, response.content)


async def _receive(environ: Environ, protocol: Any) -> None:
    """Read the body. One that is too large is left unread, and Django refuses it by its length."""
    declared = int(environ.get("CONTENT_LENGTH", 0))
    if not (declared or "HTTP_TRANSFER_ENCODING" in environ):
        return
    limit, seconds = BODY_LIMIT, BODY_SECONDS
    body: IO[bytes] = environ["wsgi.input"]
    may_be_upload = not 0 < declared <= limit and environ["PATH_INFO"].startswith("/admin/")
    if may_be_upload and await SLOW_WORK.run(_is_staff, environ):
        limit, seconds = STAFF_BODY_LIMIT, UPLOAD_SECONDS
        body = environ["wsgi.input"] = SpooledTemporaryFile(BODY_LIMIT)  # noqa: SIM115
    if declared > limit:
        return
    reader, is_whole = protocol.reader(), False
    async with asyncio.timeout(seconds):
        while not is_whole and body.tell() <= limit:
            piece, is_whole = await reader.read()
            body.write(piece)
            is_whole |= 0 < declared == body.tell()
    if body.tell() < declared:
        raise RSGIReadError
    environ["CONTENT_LENGTH"] = str(body.tell())
    body.seek(0)


def _is_staff(environ: Environ) -> bool:
    request = WSGIRequest(dict(environ))
    SessionMiddleware(lambda _: HttpResponse()).process_request(request)
    drop_dead_connection()
    return auth.get_user(request).is_staff


def _respond(environ: Environ) -> tuple[int, list[tuple[str, str]], Any]:
    head: list[tuple[str, str]] = []

    def start_response(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        head.extend(headers)

    response: Any = wsgi.application(environ, start_response)
    if not response.streaming:
        response.close()
    return response.status_code, head, response


async def _send_stream(response: Any, writer: Any, threads: Threads) -> None:
    """A slow download holds no thread between pieces. One that fails is cut off, to look it."""
    pieces = iter(response)
    try:
        with suppress(RSGIProtocolClosed):
            while (piece := await threads.run(next, pieces, None)) is not None:
                await writer.write_bytes(piece)
    except BaseException:
        writer.abort()
        raise
    finally:
        await threads.run(response.close)
