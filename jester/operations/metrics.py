"""Prometheus metrics, for staff and for a scraper that holds the token."""

import os
import time
from collections.abc import Iterator
from functools import cache

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from jester.core.middleware import Handler
from jester.core.models import Chore
from jester.operations import health
from jester.operations.queues import QUEUES
from jester.training.snapshot import current

REQUEST_SECONDS = Histogram(
    "jester_request_seconds",
    "Time to answer a request",
    ["view", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.3, 1, 5),
    registry=None,
)
histogram_of = cache(REQUEST_SECONDS.labels)


def measure_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        view = request.resolver_match.view_name if request.resolver_match else "other"
        histogram_of(view, response.status_code).observe(time.perf_counter() - started)
        return response

    return middleware


class SiteCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        checks = GaugeMetricFamily("jester_healthy", "Whether a check passes", labels=["check"])
        for name, passes in health.checks().items():
            checks.add_metric([name], passes)
        queued = GaugeMetricFamily("jester_queued_jobs", "Jobs awaiting a worker", labels=["kind"])
        for queue in QUEUES.values():
            queued.add_metric([queue.kind.__name__], queue.kind.count_queued())
        yield from (checks, queued)
        for name, count in Chore.named("tally").result.items():
            yield GaugeMetricFamily(f"jester_{name}", f"Stored {name}, as last tallied", count)
        if served := current().served:
            age = (timezone.now() - served.stored_at).total_seconds()
            yield GaugeMetricFamily("jester_model_age_seconds", "Age of the serving model", age)


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    given, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    has_token = token and constant_time_compare(given, f"Bearer {token}")
    if not (has_token or request.user.is_superuser):
        raise Http404
    registry = CollectorRegistry()
    registry.register(SiteCollector())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REQUEST_SECONDS)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
