"""What search engines are told. Pages that are not in the sitemap mark themselves noindex."""

from typing import Any

from django.conf import settings
from django.contrib.sitemaps import Sitemap
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from jester.core.tags import absolute_url
from jester.jokes.models import Joke

KEPT_OUT = ["admin", "api", "accounts", "data", "history", "taste", "rate", "study", "screen"]


class PageMap(Sitemap[str]):
    def items(self) -> list[str]:
        return ["home", "jokes", "today", "about"]

    def location(self, item: str) -> str:
        return reverse(item)


class JokeMap(Sitemap[int]):
    limit = 250

    def items(self) -> Any:
        return Joke.objects.shown().order_by("pk").values_list("pk", flat=True)

    def location(self, item: int) -> str:
        return reverse("joke", args=[item])


SITEMAPS = {"sitemaps": {"pages": PageMap, "jokes": JokeMap}}


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    rules = [f"Disallow: {settings.BASE_PATH}/{folder}/" for folder in KEPT_OUT]
    lines = ["User-agent: *", *rules, f"Sitemap: {absolute_url(request, reverse('sitemap'))}", ""]
    return HttpResponse("\n".join(lines), "text/plain")
