"""The admin's front page."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from jester.core import limits
from jester.core.charts import chart
from jester.core.models import Chore
from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import Joke, Report, Status
from jester.operations import health
from jester.operations.queues import QUEUES
from jester.ratings.models import Rater, Standing
from jester.serving.account_forms import LogInForm
from jester.training import own_gauge
from jester.training.models import Experiment, Policy, Training
from jester.training.snapshot import Snapshot, current
from recommender.choosing import UNPROVEN_BELOW


class StaffLogInForm(LogInForm, AdminAuthenticationForm):
    pass


class JesterAdminSite(admin.AdminSite):
    site_header = site_title = "Jester staff"
    site_url = f"{settings.BASE_PATH}/"
    login_form = StaffLogInForm
    index_title = "Dashboard"
    index_template = "staff/dashboard.html"

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        may_see = request.user.has_perm("training.view_training")
        return super().index(request, {"dashboard": dashboard()} if may_see else {})

    def login(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if request.method == "POST":
            limits.ACCOUNT_FORMS.spend(request)
        return super().login(request, extra_context)


def dashboard() -> dict[str, Any]:
    activity = Chore.named("activity")
    days = activity.result.get("days", [])
    answered = activity.result.get("gauge", {}).get("answered", [])
    flagged = Rater.objects.filter(standing__in=[Standing.TOO_FAST, Standing.ONE_VALUE])
    return {
        "totals": Chore.named("tally").result,
        "jokes": Joke.objects.live().count(),
        "activity": activity.result,
        "as_of": activity.result_as_of,
        "raters_chart": chart(days, activity.result.get("raters", [])),
        "ratings_chart": chart(days, activity.result.get("ratings", [])),
        "funnel_chart": chart(range(1, len(answered) + 1), answered),
        "policy": Policy.load(),
        **_what_the_model_says(current(poll=True)),
        "last_training": Training.objects.exclude(finished_at=None).order_by("-pk").first(),
        "experiment": Experiment.current(),
        "checks": health.checks(),
        "suggestions": Joke.objects.filter(status=Status.SUGGESTED).count(),
        "reports": Report.objects.filter(closed=False).count(),
        "flagged": flagged.count(),
        "queued_jobs": sum(queue.kind.count_queued() for queue in QUEUES.values()),
    }


def _what_the_model_says(snapshot: Snapshot) -> dict[str, Any]:
    model, live = snapshot.taste.algorithm, snapshot.taste.available(answered=[])
    if not model.counts[live].any():
        return {}
    active, proposal = active_gauge_set(), None
    if active and not active.picked_by_site and (better := own_gauge.better_gauge(snapshot)):
        proposal = {
            "active": active,
            "size": len(better),
            "now": own_gauge.figures_of(snapshot, snapshot.catalogue.gauge(active.pk)),
            "then": own_gauge.figures_of(snapshot, better),
        }
    return {
        "random_joke_mean": float(model.means_[live].mean()),
        "unproven_jokes": int((model.counts[live] < UNPROVEN_BELOW).sum()),
        "unproven_below": UNPROVEN_BELOW,
        "proposal": proposal,
    }
