from playwright.sync_api import expect

from tests.browser.conftest import click_bar, expect_progress, point_on_bar, stored
from tests.harness.waiting import wait_for

NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('No'); }})"


def tap_offline(page, share, promise="Your rating is kept"):
    page.context.set_offline(True)
    page.mouse.click(*point_on_bar(page, share))
    expect(page.get_by_role("alert")).to_contain_text(promise)


def close_and_reopen(page, path):
    context = page.context
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(path)
    return page


def test_a_second_tap_replaces_the_first_and_undo_is_not_called_a_rating(rating_page):
    page = rating_page()
    tap_offline(page, 0.25)
    page.mouse.click(*point_on_bar(page, 0.75))
    page.context.set_offline(False)
    expect_progress(page, "Warm-up: 2 of 5")
    assert stored() == [5]
    page.context.set_offline(True)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("alert")).to_contain_text("Your undo is kept")
    page.context.set_offline(False)
    expect_progress(page, "Warm-up: 1 of 5")
    assert stored() == []


def test_any_page_sends_a_kept_rating_even_after_a_sign_up(rating_page, jokes):
    page = rating_page()
    click_bar(page, 0.5)
    page.goto(f"/jokes/{jokes[20].pk}/")
    tap_offline(page, 0.75)
    page.context.route("**/rate/", lambda route: route.abort(), times=1)
    page = close_and_reopen(page, "/accounts/signup/")
    for name, value in (
        ("username", "pat"),
        ("password1", "a secret 99"),
        ("password2", "a secret 99"),
    ):
        page.fill(f"[name={name}]", value)
    assert stored() == [0]
    page.get_by_role("button", name="Sign up").click()
    wait_for(lambda: stored() == [0, 5], 10)


def test_a_kept_rating_does_not_overwrite_a_newer_one(rating_page, jokes):
    page = rating_page()
    page.goto(f"/jokes/{jokes[20].pk}/")
    token = page.locator("[name=csrfmiddlewaretoken]").first.input_value()
    page.route("**/rate/", lambda route: route.abort())
    page.mouse.click(*point_on_bar(page, 0.25))
    expect(page.get_by_role("alert")).to_contain_text("Your rating is kept")
    page.request.post(
        "/rate/", form={"joke": jokes[20].pk, "value": 9, "csrfmiddlewaretoken": token}
    )
    page = close_and_reopen(page, "/about/")
    expect(page.get_by_text("nothing was changed")).to_be_visible()
    assert stored() == [9]


def test_a_hanging_server_is_soon_admitted(rating_page):
    page, held = rating_page(), []
    page.route("**/rate/", lambda route: held.append(route))
    page.mouse.click(*point_on_bar(page, 0.5))
    expect(page.get_by_role("alert")).to_contain_text("not reached the site yet", timeout=5000)
    held[0].continue_()
    expect_progress(page, "Warm-up: 2 of 5")


def test_with_no_storage_it_works_and_promises_less(rating_page):
    page = rating_page()
    page.add_init_script(NO_STORAGE)
    page.reload()
    tap_offline(page, 0.5, "if you keep this page open")
    page.context.set_offline(False)
    expect_progress(page, "Warm-up: 2 of 5")
