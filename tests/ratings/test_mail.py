"""Password resets, through a real SMTP server that wants TLS and a password."""

import ssl

import environ
import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.contrib.auth.models import User

from tests.harness.waiting import free_port


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(envelope)
        return "250 OK"


@pytest.fixture
def mailbox(db, settings, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    server = Controller(
        mailbox := Mailbox(),
        "127.0.0.1",
        port := free_port(),
        tls_context=tls,
        require_starttls=True,
        auth_required=True,
        authenticator=lambda *told: AuthResult(
            success=told[-1].password == b"sesame", handled=False
        ),
    )
    for name, value in environ.Env.email_url_config(
        f"smtp+tls://site:sesame@127.0.0.1:{port}"
    ).items():
        setattr(settings, name, value)
    settings.MAIL_CONFIGURED = settings.RATE_LIMITS = True
    User.objects.create_user("pat", "pat@example.com", "a secret")
    server.start()
    yield mailbox
    server.stop()


def test_a_failure_is_admitted_costs_no_tries_and_shows_in_health(mailbox, client, settings):
    def reset(email="pat@example.com"):
        return client.post("/accounts/reset/", {"email": email}, follow=True).text

    settings.EMAIL_HOST_PASSWORD = "wrong"
    assert all("no link was sent" in reset() for _ in range(6))
    assert "no link was sent" in reset("nobody@example.com")
    assert client.get("/health/").json()["checks"]["mail"] is False

    settings.EMAIL_HOST_PASSWORD = "sesame"
    assert "on its way" in reset()
    assert [(mail.rcpt_tos, b"/accounts/reset/" in mail.content) for mail in mailbox] == [
        (["pat@example.com"], True)
    ]
    assert client.get("/health/").json()["checks"]["mail"] is True
