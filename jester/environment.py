"""Reading the environment, with a plain error for a malformed value."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError, field_validator

PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (PACKAGE / "templates").is_dir()  # a wheel carries these folders in the package
ASSETS = PACKAGE.parent if IN_CHECKOUT else PACKAGE


class Environment(BaseModel):
    JESTER_DATA_DIR: Path = (
        ASSETS / "data" if IN_CHECKOUT else platformdirs.user_data_path("jester")
    )
    JESTER_SITE_URL: Annotated[str, Field(pattern=r"^https?://[^/\s@*]+(/[\w.~-]+)*/?$")] = ""
    JESTER_PROXIES: NonNegativeInt | None = None
    JESTER_SECRET_KEY: str = ""
    JESTER_RATE_LIMITS: bool = True
    JESTER_METRICS_TOKEN: str = ""
    JESTER_LOG_LEVEL: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "WARNING"
    JESTER_EMAIL_URL: Annotated[str, Field(pattern=r"^(smtp(\+tls|\+ssl)?|consolemail)://")] = ""
    JESTER_EMAIL_FROM: str = ""
    JESTER_ALGORITHMS: str = ""
    JESTER_DEMO: bool = False
    DATABASE_URL: Annotated[str, Field(pattern=r"^(postgres(ql)?|sqlite)://")] = ""
    REDIS_URL: Annotated[str, Field(pattern=r"^rediss?://")] = ""

    @field_validator("DATABASE_URL", "REDIS_URL", "JESTER_EMAIL_URL")
    @classmethod
    def _has_a_readable_host(cls, url: str) -> str:
        with suppress(ValueError):
            parts = urlsplit(url)
            if parts.port != 0 and (not parts.netloc or "@" in parts.netloc or "@" not in url):
                return url
        raise ValueError(
            "its host or port cannot be read. In a password, write / as %2F, ? as %3F and # as %23"
        )

    @classmethod
    def read(cls) -> "Environment":
        try:
            env = cls.model_validate({name: value for name, value in os.environ.items() if value})
        except ValidationError as error:
            faults = "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
            raise ImproperlyConfigured(faults) from None
        env.JESTER_DATA_DIR = env.JESTER_DATA_DIR.expanduser().resolve()
        if env.JESTER_DEMO:  # simulated raters must never reach the real site's database or queue
            env.JESTER_DATA_DIR /= "demo"
            env.DATABASE_URL = env.REDIS_URL = ""
        return env

    @property
    def host(self) -> str:
        name = urlsplit(self.JESTER_SITE_URL).hostname or "localhost"
        return f"[{name}]" if ":" in name else name

    @property
    def base_path(self) -> str:
        return urlsplit(self.JESTER_SITE_URL).path.rstrip("/")

    def redis_url(self) -> str:
        """Celery refuses a rediss:// address that does not say whether to check certificates."""
        url = self.REDIS_URL
        if not url.startswith("rediss://") or "ssl_cert_reqs=" in url:
            return url
        return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=required"

    def database(self) -> dict[str, Any]:
        if self.DATABASE_URL:
            return dict(environ.Env.db_url_config(self.DATABASE_URL))
        path = self.JESTER_DATA_DIR / "jester.sqlite3"
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}
