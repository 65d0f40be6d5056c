import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db.models import F, Value
from django.db.models.functions import Concat
from playwright.sync_api import expect

from jester.groups.demo import simulated_class
from jester.groups.views.screen import STEPS
from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import Joke, Report, Status, Topic, announce_catalogue_change
from jester.ratings.models import FriendLink
from jester.ratings.tally import tally
from tests.browser.conftest import PHONE, click_bar
from tests.factories import rater_with

MARKUP = "\"'><img src=x onerror=alert(1) class=planted></title></script>"


def finish_gauge(page):
    page.goto("/rate/")
    token = page.locator("[name=csrfmiddlewaretoken]").first.input_value()
    for place, joke in enumerate(active_gauge_set().joke_ids()):
        page.request.post(
            "/rate/", form={"joke": joke, "value": place, "csrfmiddlewaretoken": token}
        )


@pytest.fixture
def paths(trained, jokes):
    tally()
    friend = rater_with({joke: joke % 7 for joke in active_gauge_set().joke_ids()})
    FriendLink.objects.create(rater=friend, slug="friend")
    joke = f"/jokes/{jokes[0].pk}/"
    return ["/rate/", "/taste/", "/history/", "/jokes/", joke, f"{joke}report/", "/today/", "/"]


@pytest.mark.parametrize(("scheme", "viewport"), [("light", PHONE), ("dark", None)])
@pytest.mark.slow
def test_every_page_is_accessible_and_fits(open_page, live_server, paths, scheme, viewport):
    page = open_page(live_server.url, color_scheme=scheme, viewport=viewport)
    finish_gauge(page)
    group = simulated_class()
    others = [
        "/about/",
        *("/suggest/", "/compare/friend/", "/today/frame/", "/choices/", "/compare/", "/join/"),
        *(group.join_path, *(f"{group.screen_path}?step={step}" for step in STEPS)),
        "/data/",
        "/api/v1/docs",
        "/accounts/signup/",
        "/accounts/login/",
        "/nowhere/",
    ]
    for path in paths + others:
        page.goto(path)
        results = Axe().run(page)
        assert results.violations_count == 0, path + results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    assert "404" in open_page.errors.pop()


def test_html_in_a_joke_shows_as_text_everywhere(
    open_page, live_server, paths, admin, trained, jokes
):
    Joke.objects.create(text="Queued", status=Status.SUGGESTED)
    Report.objects.create(joke=jokes[0], note=MARKUP)
    Joke.objects.update(text=Concat(Value(f"{MARKUP} "), F("text")))
    Topic.objects.update(name=Concat(Value("<img class=planted>"), F("name")))
    announce_catalogue_change()
    page = open_page(live_server.url)
    session = {"name": "jester_session", "value": admin.cookies["jester_session"].value}
    page.context.add_cookies([session | {"url": live_server.url}])
    finish_gauge(page)
    staff = [f"jokes/{name}" for name in ("joke", "suggestion", "report")]
    staff += [
        f"jokes/gaugeset/{active_gauge_set().pk}/change",
    ]
    for path in [*(f"/admin/{each}/" for each in staff), *reversed(paths)]:
        page.goto(path)
        expect(page.locator("body")).to_contain_text("<img src=x")
        expect(page.locator(".planted")).to_have_count(0)
    click_bar(page, 0.9)
    expect(page.locator("#joke")).to_contain_text(MARKUP)
    expect(page.locator(".planted")).to_have_count(0)


def test_the_rating_page_is_light_and_all_our_own(open_page, live_server, jokes):
    page, responses = open_page(live_server.url), []
    page.on("response", lambda response: responses.append(response))
    page.goto("/rate/", wait_until="networkidle")
    assert all(response.url.startswith(live_server.url) for response in responses)
    assert sum(len(response.body()) for response in responses) < 60_000
