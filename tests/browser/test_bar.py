import pytest
from playwright.sync_api import expect

from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import Joke, Status
from jester.ratings.models import Rater, Rating
from tests.browser.conftest import (
    PHONE,
    click_bar,
    expect_progress,
    point_on_bar,
    read_the_joke,
    stored,
)


def test_three_quarters_along_is_plus_five_with_no_page_load(rating_page):
    page = rating_page()
    bar = page.get_by_role("slider")
    expect(bar).to_have_attribute("aria-valuetext", "Not rated yet")
    expect(bar).not_to_contain_class("touched")
    page.evaluate("window.samePage = true")
    page.mouse.move(*point_on_bar(page, 0.25))
    expect(page.locator("#readout")).to_contain_text("−5.0")
    click_bar(page, 0.75)
    assert stored() == [pytest.approx(5, abs=20 / bar.bounding_box()["width"])]
    assert page.evaluate("window.samePage")
    expect(page.locator("#verdict")).to_contain_text("you said +5.0, we predicted")
    expect(bar).not_to_contain_class("touched")


def test_dragging_rates_on_release_and_undo_takes_it_back(rating_page):
    page = rating_page()
    first = page.locator("#joke").inner_text()
    page.mouse.move(*point_on_bar(page, 0.5))
    page.mouse.down()
    page.mouse.move(*point_on_bar(page, -0.1), steps=4)
    assert stored() == []
    page.mouse.up()
    expect_progress(page, "Warm-up: 2 of 5")
    assert stored() == [-10]
    page.get_by_role("button", name="Undo −10.0").click()
    expect(page.locator("#verdict")).to_have_text("Took back your −10.0.")
    expect(page.locator("#joke")).to_have_text(first)
    assert stored() == []


def test_a_double_click_rates_one_joke(rating_page):
    page = rating_page()
    page.mouse.dblclick(*point_on_bar(page, 0.9))
    expect_progress(page, "Warm-up: 2 of 5")
    read_the_joke(page)
    page.mouse.down(click_count=2)  # a slow second click, after the next joke has come
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Skip").dblclick()
    expect_progress(page, "Warm-up: 3 of 5")
    page.wait_for_timeout(500)
    assert stored() == [pytest.approx(8, abs=0.05), None]


def test_on_a_phone_a_tap_rates_and_scrolling_does_not(rating_page):
    Joke.objects.filter(pk=active_gauge_set().joke_ids()[0]).update(text="On and on.\n" * 80)
    Joke.objects.create(text="So that the change is announced")
    page = rating_page(viewport=PHONE, has_touch=True, is_mobile=True)
    page.get_by_role("slider").scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    x, y = point_on_bar(page, 0.8)
    touch = page.context.new_cdp_session(page)
    for kind, rise in [("Start", 0), *(("Move", 30 * n) for n in range(1, 8)), ("End", None)]:
        points = [] if rise is None else [{"x": x, "y": y + rise}]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.wait_for_timeout(700)
    assert page.evaluate("scrollY") < scrolled - 50
    assert stored() == []
    expect(page.get_by_role("slider")).not_to_contain_class("touched")
    page.get_by_role("slider").scroll_into_view_if_needed()
    page.touchscreen.tap(*point_on_bar(page, 0.25))
    expect_progress(page, "Warm-up: 2 of 5")
    assert stored() == [pytest.approx(-5, abs=0.1)]


def test_a_second_tap_just_after_the_next_joke_appears_does_not_rate_it(rating_page):
    page = rating_page(viewport=PHONE, has_touch=True, is_mobile=True)
    point = point_on_bar(page, 0.75)
    page.touchscreen.tap(*point)
    page.wait_for_function("() => document.querySelector('#bar.fresh')")
    page.touchscreen.tap(*point_on_bar(page, 0.25))
    page.wait_for_timeout(700)
    assert stored() == [pytest.approx(5, abs=0.1)]
    expect(page.get_by_role("slider")).not_to_contain_class("touched")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (740, 320)])
def test_on_a_small_screen_the_bar_comes_after_the_punchline(rating_page, width, height):
    Joke.objects.filter(pk=active_gauge_set().joke_ids()[0]).update(text="On and on. " * 90)
    Joke.objects.create(text="So that the change is announced")
    page = rating_page(viewport={"width": width, "height": height})
    joke, dock = (page.locator(name).bounding_box() for name in ("#joke", "#dock"))
    assert joke["y"] < height / 2
    assert dock["y"] >= joke["y"] + joke["height"]
    expect(page.get_by_text("Read on")).to_be_in_viewport()
    page.get_by_role("slider").scroll_into_view_if_needed()
    expect(page.get_by_text("Read on")).to_be_hidden()


def test_the_mouse_leaves_a_value_chosen_by_keyboard_alone(rating_page):
    page = rating_page()
    page.get_by_role("slider").press("ArrowRight")
    page.mouse.move(*point_on_bar(page, 0.1))
    page.keyboard.press("Enter")
    expect_progress(page, "Warm-up: 2 of 5")
    assert stored() == [0.5]


def test_a_held_enter_undoes_one_and_a_fresh_page_has_nothing_to_undo(rating_page):
    page = rating_page()
    for _ in range(3):
        click_bar(page, 0.5)
    page.get_by_role("button", name="Undo").focus()
    for _ in range(12):
        page.keyboard.down("Enter")
        page.wait_for_timeout(100)
    assert stored() == [0, 0]
    page.reload()
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()


def test_if_the_script_fails_to_load_the_form_still_works(rating_page):
    page = rating_page()
    page.route("**/bar.js", lambda route: route.abort())
    page.reload()
    page.mouse.click(*point_on_bar(page, 0.75))
    page.get_by_role("button", name="Rate").click()
    expect(page.locator("#verdict")).to_contain_text("you said +5.0")


def test_keyboard_only(rating_page):
    page = rating_page()
    for _ in range(6):
        page.keyboard.press("Tab")
    expect(page.get_by_role("slider")).to_be_focused()
    for key in ["Enter", "ArrowRight", "ArrowRight", "Shift+ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    expect_progress(page, "Warm-up: 2 of 5")
    page.keyboard.press("End")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "+10.0 Hilarious")
    page.keyboard.press("Enter")
    expect_progress(page, "Warm-up: 3 of 5")
    assert stored() == [0.99, 10]


def test_with_no_javascript_and_the_back_button(rating_page):
    page = rating_page(java_script_enabled=False)
    page.get_by_role("button", name="Rate").click()
    expect(page.get_by_text("Nothing was stored")).to_be_visible()
    page.mouse.click(*point_on_bar(page, 0.75))
    page.get_by_role("button", name="Rate").click()
    expect(page.locator("#verdict")).to_contain_text("you said +5.0")
    page.go_back()
    expect_progress(page, "Warm-up: 2 of 5")
    page.get_by_role("button", name="Skip").click()
    expect_progress(page, "Warm-up: 3 of 5")
    page.get_by_role("button", name="Undo").click()
    expect_progress(page, "Warm-up: 2 of 5")
    assert stored() == [pytest.approx(5, abs=0.05)]


def test_two_tabs_rate_the_joke_that_each_shows(rating_page):
    first = rating_page()
    second = first.context.new_page()
    second.goto("/rate/")
    for share in (0.1, 0.2):
        click_bar(first, share)
    click_bar(second, 0.9)
    expect_progress(second, "Warm-up: 3 of 5")
    ratings = [Rating.objects.get(joke=joke).value for joke in active_gauge_set().joke_ids()[:2]]
    assert ratings == pytest.approx([800, -600], abs=5)
    assert (Rater.objects.count(), Rating.objects.count()) == (1, 2)


def test_the_jokes_run_out_gracefully(rating_page, jokes):
    Joke.objects.exclude(pk=jokes[0].pk).set_status(Status.RETIRED)
    page = rating_page()
    click_bar(page, 0.5)
    expect(page.get_by_role("heading", name="That’s the whole act")).to_be_focused()
    expect(page.get_by_role("slider")).to_be_hidden()


def test_a_joke_can_be_rated_on_its_own_page(rating_page, jokes):
    page = rating_page()
    page.goto(f"/jokes/{jokes[20].pk}/")
    page.mouse.click(*point_on_bar(page, 0.75))
    expect(page.get_by_text("Your rating is +5.0")).to_be_visible()
    assert Rating.objects.get().get_reason_display() == "browsed"
