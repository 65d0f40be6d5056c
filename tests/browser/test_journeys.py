"""Whole journeys, against the real server and worker."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import click_bar
from tests.harness.api import ApiVisitor


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_from_the_landing_page_through_the_gauge_to_recommendations(site, open_page):
    page = open_page(site.start("--demo").url)
    page.goto("/")
    expect(page.get_by_text("simulated")).to_be_visible()
    page.get_by_role("link", name="Start rating").click()
    for place in range(5):
        click_bar(page, 0.95 if place % 3 == 0 else 0.3)
    expect(page.get_by_text("we have placed you")).to_be_visible()
    click_bar(page, 0.8)
    expect(page.get_by_text("we have placed you")).to_be_hidden()
    expect(page.locator("#why")).to_contain_text("because you liked")
    page.get_by_role("link", name="See your taste").click()
    expect(page.get_by_role("img", name="with you marked")).to_be_visible()


@pytest.mark.slow
def test_staff_design_and_activate_a_gauge_set_then_train_and_roll_back(site, open_page):
    page = open_page(site.start("--demo").url)
    page.goto(re.search(r"/welcome/\S+", site.log)[0])
    for name, value in (
        ("username", "ada"),
        ("password1", "a secret 99"),
        ("password2", "a secret 99"),
    ):
        page.fill(f"[name={name}]", value)
    press(page, "Create admin")

    page.goto("/admin/jokes/gaugeset/add/")
    page.get_by_label("Name").fill("Short")
    press(page, "Save")
    page.get_by_label("Search jokes").fill("goose")
    for name in ("Search", "Add", "Pin"):
        press(page, name)
    page.get_by_label("Size").fill("3")
    for name in ("Suggest", "Use these jokes", "Back-test"):
        press(page, name)
    expect(page.locator("#back-test")).to_contain_text(re.compile("did better|too thin|Too close"))
    expect(page.locator("#members tbody tr")).to_have_count(3)
    press(page, "Activate")
    expect(page.get_by_text("Active: newcomers get this set")).to_be_visible()
    assert "goose" in ApiVisitor.at(site.port).next["text"]

    page.goto("/admin/")
    press(page, "Train now")
    expect(page.get_by_role("heading", name="Serving now")).to_be_visible()
    page.goto("/admin/training/training/1/change/")
    press(page, "Roll back to this model")
    expect(page.get_by_role("heading", name="Serving now, by rollback")).to_be_visible()
    press(page, "Train now")
    expect(page.get_by_text("Not switched in: staff rolled back")).to_be_visible()
    press(page, "Release the rollback")
    expect(page.get_by_role("heading", name="Serving now", exact=True)).to_be_visible()
