import pytest
from playwright.sync_api import expect, sync_playwright

from jester.ratings.models import Rating
from tests.conftest import require
from tests.harness.chromium import find_chromium, launch

PHONE = {"width": 375, "height": 667}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        require(find_chromium(playwright), "Chromium")
        yield launch(playwright)


@pytest.fixture
def open_page(browser):
    """Opens pages in fresh profiles, and fails the test if any logs an error."""
    contexts, errors = [], []

    def note_error(entry):
        if entry.type == "error" and "net::ERR_" not in entry.text:  # tests cut the connection
            errors.append(entry.text)

    def open_page(url, **options):
        contexts.append(browser.new_context(base_url=url, **options))
        contexts[-1].on("console", note_error)
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        return contexts[-1].new_page()

    open_page.errors = errors
    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def rating_page(open_page, live_server, jokes):
    def rating_page(**options):
        page = open_page(live_server.url, **options)
        page.goto("/rate/")
        return page

    return rating_page


def stored():
    values = Rating.objects.exclude(number=None).order_by("number").values_list("value", flat=True)
    return [value and value / 100 for value in values]


def point_on_bar(page, share):
    box = page.get_by_role("slider").bounding_box()
    return box["x"] + share * box["width"], box["y"] + box["height"] / 2


def expect_progress(page, text):
    expect(page.locator("#progress")).to_have_text(text)


def read_the_joke(page):
    """A tap that comes sooner after a new joke is ignored."""
    expect(page.locator("#bar.fresh")).to_have_count(0)


def click_bar(page, share):
    page.get_by_role("slider").scroll_into_view_if_needed()
    read_the_joke(page)
    before = page.locator("#progress").inner_text()
    page.mouse.click(*point_on_bar(page, share))
    expect(page.locator("#progress")).not_to_have_text(before)
