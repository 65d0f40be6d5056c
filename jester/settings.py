"""Runs unconfigured. docs/deployment.md explains each environment variable."""

from typing import Any

import django_stubs_ext
import environ
from django.utils.functional import SimpleLazyObject
from django.utils.module_loading import import_string

from jester import sqlite
from jester.environment import ASSETS, Environment

django_stubs_ext.monkeypatch()  # lets Django's generic classes take type arguments
env = Environment.read()

DEMO = env.JESTER_DEMO
DATA_DIR = env.JESTER_DATA_DIR
FIXTURES_DIR = ASSETS / "fixtures"
BASE_PATH = env.base_path  # which Django puts before every path that it makes
FORCE_SCRIPT_NAME = BASE_PATH or None
SITE_URL = env.JESTER_SITE_URL.rstrip("/").removesuffix(BASE_PATH)
HTTPS = SITE_URL.startswith("https://")
PROXIES = int(HTTPS) if env.JESTER_PROXIES is None else env.JESTER_PROXIES
RATE_LIMITS = env.JESTER_RATE_LIMITS
ALGORITHMS = [each.strip() for each in env.JESTER_ALGORITHMS.split(",") if each.strip()]
METRICS_TOKEN = env.JESTER_METRICS_TOKEN

INSTALLED_APPS = [
    "jester.core",
    "jester.jokes",
    "jester.ratings",
    "jester.training",
    "jester.serving",
    "jester.transfer",
    "jester.research",
    "jester.groups",
    "jester.operations",
    "jester.operations.admin_config.JesterAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "jester.operations.metrics.measure_requests",
    "jester.operations.health.answer_at_any_address",
    "django.middleware.security.SecurityMiddleware",
    "jester.core.middleware.content_security_policy",
    "jester.core.middleware.cross_origin_api",
    "jester.core.middleware.Refusals",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "jester.core.resending.AnswerResentForms",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "jester.ratings.cookies.send_visitor_cookie",
    "axes.middleware.AxesMiddleware",
]
MESSAGE_STORAGE = "jester.core.messages.Storage"
ROOT_URLCONF = "jester.urls"
WSGI_APPLICATION = "jester.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["jester.core.tags", "django.contrib.humanize.templatetags.humanize"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "jester.core.branding.in_templates",
                "jester.serving.views.visiting.offered_choices",
            ],
        },
    }
]
LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = f"{BASE_PATH}/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # no collectstatic step
WHITENOISE_MAX_AGE = 600

# Database

JOURNAL_MODE = sqlite.choose_library()
DATABASES: dict[str, dict[str, Any]] = {"default": env.database() | {"CONN_MAX_AGE": None}}
DATABASES["default"]["OPTIONS"] = (
    {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": sqlite.PRAGMAS}
    if "sqlite" in DATABASES["default"]["ENGINE"]
    else {
        "connect_timeout": 5,
        "keepalives_idle": 60,  # so that a firewall does not forget an idle connection
        "prepare_threshold": 5,
        **DATABASES["default"].get("OPTIONS", {}),
    }
)
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"

# Security

# Kept in the database by default, so that every machine and every backup has the same one.
SECRET_KEY = env.JESTER_SECRET_KEY or SimpleLazyObject(
    lambda: import_string("jester.core.models.Site").load().secret_key
)
ALLOWED_HOSTS = [env.host, "localhost", "127.0.0.1", "[::1]"]
CSRF_FAILURE_VIEW = "jester.core.error_pages.stale_form"
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_REDIRECT_EXEMPT = [r"(^|/)health/$", r"(^|/)metrics$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# HSTS covers this host alone: its subdomains, and the preload list, are not ours to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Browsers share cookies between ports, so the demo's need names of their own.
COOKIE_PREFIX = "jester_demo" if DEMO else "jester"
VISITOR_COOKIE_NAME = f"{COOKIE_PREFIX}_visitor"
STUDY_COOKIE_PREFIX = f"{COOKIE_PREFIX}_study_"
SESSION_COOKIE_NAME = f"{COOKIE_PREFIX}_session"
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{BASE_PATH}/"
SESSION_COOKIE_AGE = 30 * 24 * 3600

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
PASSWORD_HASHERS = ["jester.core.passwords.LowPriorityHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "rate"
LOGOUT_REDIRECT_URL = "home"

# By name and address together, so that one pupil's typing cannot lock out the class.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25  # hours
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
AXES_CLIENT_IP_CALLABLE = "jester.core.limits.client_address"
AXES_LOCKOUT_CALLABLE = "jester.core.error_pages.locked_out"

# Mail

MAIL_CONFIGURED = bool(env.JESTER_EMAIL_URL)
if MAIL_CONFIGURED:
    vars().update(environ.Env.email_url_config(env.JESTER_EMAIL_URL))
DEFAULT_FROM_EMAIL = env.JESTER_EMAIL_FROM or f"jester@{env.host}"
EMAIL_TIMEOUT = 10

# Celery

REDIS_URL = env.redis_url()
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_RESULT_BACKEND = REDIS_URL or None
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = (
    {"socket_timeout": 10, "socket_connect_timeout": 10} if REDIS_URL else {"polling_interval": 0.2}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_REDIS_SOCKET_TIMEOUT = 10
CELERY_RESULT_EXPIRES = 3600
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {
            "()": "jester.core.logs.LogFormatter",
            "fmt": "%(levelname)s %(name)s %(process)d %(message)s",
            "timestamp": True,
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "jester": {"level": env.JESTER_LOG_LEVEL},
        "django": {"handlers": [], "level": "ERROR"},
        "celery": {"level": "ERROR"},
    },
}
