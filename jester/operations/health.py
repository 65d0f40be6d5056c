"""Down means that visitors cannot rate. Degraded means that they can, but something needs care."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from jester.core.clock import time_since
from jester.core.database import is_sqlite
from jester.core.jobs import State
from jester.core.middleware import Handler
from jester.core.models import Chore, Site
from jester.training.models import Training
from jester.training.snapshot import current

WORKER_SILENCE = timedelta(seconds=60)
LOW_DISK = 50 * 2**20


def answer_at_any_address(get_response: Handler) -> Handler:
    """Load balancers and Prometheus ask by address, and these two pages make no use of the name."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info in ("/health/", "/metrics"):
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return middleware


def worker_is_alive() -> bool:
    return time_since(Site.load().worker_seen_at) < WORKER_SILENCE


def redis_answers() -> bool:
    import redis

    try:
        with redis.from_url(
            settings.REDIS_URL, socket_timeout=0.5, socket_connect_timeout=0.5
        ) as link:
            return bool(link.ping())
    except redis.RedisError:
        return False


def checks() -> dict[str, bool]:
    finished = Training.objects.filter(state__in=[State.DONE, State.FAILED]).order_by("-pk")
    results = {
        "model": not current(poll=True).model_is_damaged,
        "worker": worker_is_alive(),
        "training": finished.values_list("state", flat=True).first() != State.FAILED,
    }
    results["chores"] = not Chore.objects.filter(state=State.FAILED).exists()
    if settings.MAIL_CONFIGURED:
        results["mail"] = not Site.load().mail_is_failing
    if settings.REDIS_URL:
        results["redis"] = redis_answers()
    if is_sqlite():
        results["disk"] = shutil.disk_usage(settings.DATA_DIR).free > LOW_DISK
    return results


@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        results = {"database": True, **checks()}
    except Error:
        return JsonResponse({"status": "down", "checks": {"database": False}}, status=503)
    return JsonResponse(
        {"status": "ok" if all(results.values()) else "degraded", "checks": results}
    )
