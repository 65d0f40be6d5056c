"""The manual's nginx block, as it is written there."""

import re
import shutil
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import click_bar
from tests.conftest import require
from tests.harness.processes import ROOT, RunningSite
from tests.harness.waiting import free_port, wait_for

LINKS = """[...document.querySelectorAll("[href], [src], [action]")]
    .map((each) => each.href ?? each.src ?? each.getAttribute("action"))"""
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
    uwsgi_temp_path t; scgi_temp_path t;
    server { listen 127.0.0.1:%d; %s }
}
"""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxied(tmp_path):
    nginx, port = (
        require(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx"),
        free_port(),
    )
    url = f"http://127.0.0.1:{port}/jokes-site"
    with RunningSite(tmp_path, JESTER_SITE_URL=url, JESTER_PROXIES="1") as site:
        block = re.search("```nginx(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.S)[1]
        block = block.replace("location /", "location /jokes-site/").replace("8000", str(site.port))
        (tmp_path / "nginx.conf").write_text(CONFIGURATION % (port, block))
        site.start()
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                wait_for(lambda: is_listening(port))
                yield site, url
            finally:
                proxy.terminate()


@pytest.mark.slow
def test_the_site_works_under_a_sub_path(proxied, open_page):
    site, url = proxied
    page = open_page(url)
    page.goto(f"{url}/")
    page.get_by_role("link", name="Start rating").click()
    click_bar(page, 0.8)
    page.goto(re.search(r"\S+/welcome/\S+", site.log)[0])
    for name, value in (
        ("username", "ada"),
        ("password1", "a secret 9"),
        ("password2", "a secret 9"),
    ):
        page.fill(f"[name={name}]", value)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{url}/admin/")
    for path in ("admin/", "", "jokes/", "jokes/3/", "history/", "today/", "data/", "api/v1/docs"):
        page.goto(f"{url}/{path}")
        links = page.evaluate(LINKS)
        assert [link for link in links if "/jokes-site/" not in link] == [], path
    for path in ("today/feed/", "sitemap.xml", "sitemap-jokes.xml", "robots.txt"):
        addresses = re.findall(r"http://127[^<\"\s]*", page.request.get(f"{url}/{path}").text())
        assert {each.startswith(f"{url}/") for each in addresses} == {True}, path
    assert page.request.post(f"{url}/api/v1/raters").json()["next"]
    assert {cookie["path"] for cookie in page.context.cookies()} == {"/jokes-site/"}
