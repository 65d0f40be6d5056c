"""Makes every form safe to send twice: the second sending gets the first one's reply.

Django masks the CSRF token afresh for each page. So two posts with the same fields are one form,
from one showing of it, and nobody else can know what those fields are.
"""

import time
from contextlib import suppress

from django.db import DatabaseError, IntegrityError
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils.crypto import salted_hmac

from jester.core.database import writing
from jester.core.errors import UnavailableError
from jester.core.middleware import Handler
from jester.core.models import Submission

REMEMBERED_SECONDS = 120
PATIENCE_SECONDS = 30
CLAIMED = "jester.submission"


class AnswerResentForms:
    """It goes before the middleware that sets cookies: a browser heeds only the second reply."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if key := request.META.get(CLAIMED):
            with suppress(DatabaseError), writing():
                _remember(key, response)
        return response

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        is_form = request.method == "POST" and request.content_type != "application/json"
        if not is_form or request.path_info.startswith("/api/"):
            return None
        if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
            return None
        key, deadline = _key(request), time.monotonic() + PATIENCE_SECONDS
        while not _claim(key):
            if (first := Submission.objects.filter(key=key).first()) and first.location:
                return _replay(first)
            if time.monotonic() > deadline:
                raise UnavailableError(
                    "This form was sent before, and we cannot yet tell how that went."
                )
            time.sleep(0.1)
        request.META[CLAIMED] = key
        return None


def _key(request: HttpRequest) -> str:
    files = [
        (file.name, file.size) for file in request.FILES.values() if not isinstance(file, list)
    ]
    # With the origin, so that another site cannot have a browser resend a form of its choosing.
    form = [
        request.headers.get("Origin"),
        request.get_full_path(),
        list(request.POST.lists()),
        files,
    ]
    return salted_hmac("submission", ascii(form), algorithm="sha256").hexdigest()


def _claim(key: str) -> bool:
    now = int(time.time())
    with suppress(IntegrityError), writing():
        Submission.objects.filter(expires__lt=now).delete()
        Submission.objects.create(key=key, expires=now + REMEMBERED_SECONDS)
        return True
    return False


def _remember(key: str, response: HttpResponse) -> None:
    """A form that did something redirects. Any other may as well be tried again."""
    submission = Submission.objects.filter(key=key)
    if response.status_code == 302:
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        submission.update(location=response["Location"], cookies=cookies)
    else:
        submission.delete()


def _replay(first: Submission) -> HttpResponse:
    response = HttpResponse(status=302, headers={"Location": first.location})
    for cookie in first.cookies:
        response.cookies.load(cookie)
    return response
