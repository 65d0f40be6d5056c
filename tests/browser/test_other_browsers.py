"""The bar and the outbox in WebKit and Firefox, and nothing that an iPhone on iOS 15 lacks."""

import os
import re
import shutil
import subprocess
import time

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from jester.serving import answering
from tests.browser.conftest import stored
from tests.conftest import require
from tests.harness.processes import ROOT
from tests.harness.waiting import wait_for

NEWER_THAN_IOS_15 = re.compile(
    r"light-dark\(|color-mix\(|in okl|scripting: enabled|:has\(|@container|@layer"
    r"|findLast|AbortSignal\.|\.at\(|structuredClone|randomUUID|Object\.hasOwn|requestSubmit"
)


def test_the_scripts_and_styles_use_nothing_newer_than_ios_15():
    for path in (ROOT / "static/jester").glob("*.*s"):
        assert not NEWER_THAN_IOS_15.findall(path.read_text()), path.name


def firefox(request):
    options = webdriver.FirefoxOptions()
    options.binary_location = require(
        shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox"
    )
    options.add_argument("--headless")
    service = webdriver.FirefoxService(require(shutil.which("geckodriver"), "geckodriver"))
    return webdriver.Firefox(options, service)


def webkit(request):
    driver = require(shutil.which("WebKitWebDriver"), "WebKitWebDriver")
    command = [require(shutil.which("Xvfb"), "Xvfb"), "-displayfd", "1"]
    screen = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    request.addfinalizer(screen.communicate)
    request.addfinalizer(screen.terminate)
    environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    return webdriver.WebKitGTK(
        webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(driver, env=environment)
    )


class Page:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def open(self, path):
        self.driver.get(self.url + path)

    def __getitem__(self, id_):
        return self.driver.find_element("id", id_)

    def wait_to_read(self, id_, text):
        wait_for(lambda: text in self[id_].text, 30)

    def tap(self, share):
        wait_for(
            lambda: self.driver.find_elements("css selector", ".scripted #bar:not(.fresh)"), 30
        )
        offset = round((share - 0.5) * self["bar"].rect["width"])
        ActionChains(self.driver, 0).move_to_element_with_offset(
            self["bar"], offset, 0
        ).click().perform()


@pytest.fixture(params=[firefox, webkit])
def page(request, live_server, jokes):
    with request.param(request) as driver:
        driver.set_window_size(900, 900)
        page = Page(driver, live_server.url)
        page.open("/rate/")
        yield page


@pytest.mark.slow
def test_pointer_keyboard_and_undo(page):
    page.tap(0.75)
    page.wait_to_read("progress", "2 of 5")
    page["bar"].send_keys(Keys.ARROW_LEFT, Keys.ARROW_LEFT, Keys.ENTER)
    page.wait_to_read("progress", "3 of 5")
    assert stored() == [pytest.approx(5, abs=0.1), -1]
    page["undo"].find_element("tag name", "button").click()
    page.wait_to_read("verdict", "Took back your −1.0")
    assert stored() == [pytest.approx(5, abs=0.1)]


@pytest.mark.slow
def test_a_rating_is_kept_through_an_outage_and_a_second_tap_replaces_it(page, monkeypatch):
    def fail(*_):
        raise OSError("The database is away")

    with monkeypatch.context() as outage:
        outage.setattr(answering, "answer", fail)
        page.tap(0.25)
        page.wait_to_read("trouble", "Your rating is kept")
        page.tap(0.75)
        page.driver.get("about:blank")
        time.sleep(0.3)  # for any request that is under way
    assert stored() == []
    page.open("/about/")
    wait_for(lambda: stored() == [pytest.approx(5, abs=0.1)], 30)
