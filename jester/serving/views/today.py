"""The joke of the day: a page, a frame for other sites, and a feed."""

from datetime import UTC, datetime, time
from typing import Any

from django.contrib.syndication.views import Feed
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse, reverse_lazy
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import linebreaks
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from jester.core.branding import BRANDING
from jester.core.middleware import POLICY
from jester.jokes.models import DailyJoke
from jester.jokes.schedule import days_so_far, joke_of_the_day

DAYS_IN_FEED = 30


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "visitor/today.html", {"joke": joke_of_the_day()})


@require_safe
@xframe_options_exempt
def frame(request: HttpRequest) -> HttpResponse:
    response = render(request, "visitor/today_frame.html", {"joke": joke_of_the_day()})
    allowed = " ".join(["frame-ancestors 'self'", *BRANDING.get().frame_origins.split()])
    response["Content-Security-Policy"] = POLICY.replace("frame-ancestors 'none'", allowed)
    return response


class DailyFeed(Feed[DailyJoke, Any]):
    feed_type = Atom1Feed
    link = reverse_lazy("today")

    def title(self) -> str:
        return f"{self.author_name()}: joke of the day"

    def author_name(self) -> str:
        return BRANDING.get().name

    def items(self) -> list[DailyJoke]:
        joke_of_the_day()
        return list(days_so_far()[:DAYS_IN_FEED])

    def item_title(self, item: DailyJoke) -> Any:
        return str(item.joke)

    def item_description(self, item: DailyJoke) -> str:
        return linebreaks(item.joke.text, autoescape=True)

    def item_link(self, item: DailyJoke) -> str:
        """With the date, as this is also the entry's id and a joke may come round again."""
        return f"{reverse('joke', args=[item.joke_id])}?day={item.date}"

    def item_updateddate(self, item: DailyJoke) -> datetime:
        return datetime.combine(item.date, time(), UTC)
