import pytest
from playwright.sync_api import expect

from jester.groups.participants import participants
from jester.jokes.models import Joke, announce_catalogue_change
from jester.ratings.models import Protocol, RaterGroup
from tests.browser.conftest import PHONE, click_bar, point_on_bar, read_the_joke
from tests.groups.conftest import Member

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_dot_reaches_the_screen_and_the_phone(open_page, live_server, jokes):
    group = RaterGroup.objects.create(name="Tuesday")
    screen, phone = open_page(live_server.url), open_page(live_server.url, viewport=PHONE)
    screen.goto(group.screen_path)
    phone.goto(group.join_path)
    phone.get_by_role("button", name="Join").dblclick()
    for share in (0.9, 0.2, 0.7, 0.6, 0.8):
        click_bar(phone, share)
    expect(screen.locator(".counts")).to_have_text("1 joined · 1 finished")
    phone.get_by_role("link", name="See your dot").click()
    x, y = phone.locator(".you").get_attribute("transform")[len("translate(") : -1].split()
    expect(screen.locator(".crowd")).to_have_attribute("d", f"M{x} {y}h0")
    screen.keyboard.press("ArrowRight")
    expect(screen.get_by_role("heading")).to_have_text("The ratings")


def test_the_verdicts_fit_the_screen_however_long_the_jokes(open_page, live_server, jokes):
    Joke.objects.update(text="\n\n".join(["A line of a very long joke."] * 30))
    announce_catalogue_change()
    group = RaterGroup.objects.create(name="Tuesday")
    for value in (1, 5, 9):
        Member(group).rate([value] * 5)
    screen = open_page(live_server.url, viewport={"width": 1280, "height": 720})
    screen.goto(f"{group.screen_path}?step=verdicts")
    expect(screen.locator("blockquote")).to_have_count(2)
    expect(screen.get_by_role("navigation")).to_be_in_viewport(ratio=1)


def test_a_study_from_consent_to_its_code(open_page, live_server, jokes):
    group = RaterGroup.objects.create(name="A study")
    Protocol.objects.create(
        group=group, consent="May we?", n_jokes=2, attention_check=True, completion_code="C0FFEE"
    )
    page = open_page(live_server.url, viewport=PHONE)
    page.goto(f"{group.join_path}?PROLIFIC_PID=p1")
    page.get_by_role("button", name="I agree").click()
    click_bar(page, 0.8)
    expect(page.locator("#joke")).to_contain_text("not a joke")
    page.wait_for_function("() => performance.now() > 900")
    click_bar(page, 0.03)
    read_the_joke(page)
    page.mouse.click(*point_on_bar(page, 0.3))
    expect(page.locator(".code")).to_have_text("C0FFEE")
    [row] = participants(group)
    assert (row.finished, row.rated, row.attention_check) == (True, 2, "passed")
