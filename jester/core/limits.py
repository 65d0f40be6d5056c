"""Rate limits, counted in the database so that they hold across processes and without Redis."""

import ipaddress
import time
from dataclasses import dataclass, field

from django.conf import settings
from django.db import connection
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from jester.core.database import writing
from jester.core.errors import TooManyRequestsError

ADD_USES = """
    INSERT INTO core_counter (key, count, expires) VALUES (%s, %s, %s)
    ON CONFLICT (key) DO UPDATE SET count = core_counter.count + excluded.count RETURNING count
"""


def client_address(request: HttpRequest) -> str:
    """The address that our own outermost proxy saw. A client can forge all that comes before it."""
    address = str(request.META.get("REMOTE_ADDR", ""))
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    if 0 < settings.PROXIES <= len(forwarded):
        address = forwarded[-settings.PROXIES].strip() or address
    if ":" not in address:
        return address
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:  # some proxies add the port
        return address.rpartition(":")[0].strip("[]")
    # One subscriber has a whole /64 to choose from.
    return str(parsed.ipv4_mapped or ipaddress.IPv6Address(int(parsed) >> 64 << 64))


@dataclass
class Limit:
    """At most `uses` in each window of `seconds`. A process reports its uses `batch` at a time."""

    what: str
    uses: int
    seconds: int
    batch: int = 1

    _window: int = 0
    _unreported: dict[str, int] = field(default_factory=dict)
    _exhausted: set[str] = field(default_factory=set)

    def spend(self, request: HttpRequest, client: str = "") -> None:
        """Count one use by `client`, or else by the request's address."""
        if not settings.RATE_LIMITS:
            return
        client, now = client or client_address(request), int(time.time())
        if now // self.seconds != self._window:
            self._window, self._unreported, self._exhausted = now // self.seconds, {}, set()
        ends = (self._window + 1) * self.seconds
        if client not in self._exhausted:
            uses = self._unreported.pop(client, 0) + 1
            if uses < self.batch:
                self._unreported[client] = uses
                return
            if self._report(client, uses, ends) <= self.uses:
                return
            self._exhausted.add(client)
        raise TooManyRequestsError(f"Too many {self.what}. Try again later.", ends - now)

    def refund(self, request: HttpRequest, client: str = "") -> None:
        """Give back a use that came to nothing through a fault of ours."""
        if settings.RATE_LIMITS:
            self._report(client or client_address(request), -1, (self._window + 1) * self.seconds)

    def _report(self, client: str, uses: int, ends: int) -> int:
        key = salted_hmac(self.what, f"{client} {ends}", algorithm="sha256").hexdigest()
        with writing(), connection.cursor() as cursor:
            cursor.execute(ADD_USES, [key, uses, ends])
            return int(cursor.fetchall()[0][0])


# Those counted by address leave room for a class of 300 behind one.
HOUR = 3600
NEW_RATERS = Limit("new raters", 2000, HOUR, batch=20)
RATINGS = Limit("ratings", 12_000, 60, batch=100)
SUGGESTIONS = Limit("suggestions", 1000, HOUR)
REPORTS = Limit("reports", 1000, HOUR)
ACCOUNT_FORMS = Limit("sign-ups, log-ins and password resets", 2000, HOUR)
MESSAGES_PER_VISITOR = Limit("suggestions and reports", 30, HOUR)
RESETS_PER_MAILBOX = Limit("password resets", 5, HOUR)
PASSWORD_CHECKS = Limit("tries", 20, HOUR)
