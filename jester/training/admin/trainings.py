from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from jester.core.charts import chart
from jester.core.jobs import State
from jester.core.staff import ButtonResult, PageAdmin, admin_url, button
from jester.core.tags import interval
from jester.training import schedule, switching
from jester.training.bundle import Bundle
from jester.training.directions import axis_ends
from jester.training.eigenplane import plane_chart
from jester.training.models import Experiment, Policy, Training
from jester.training.snapshot import current

TABLE_ROWS = 100


@admin.register(Training)
class TrainingAdmin(PageAdmin[Training]):
    page_template = "staff/training.html"
    change_list_template = "staff/training_list.html"
    list_display = [
        *("__str__", "outcome", "requested_at", "duration", "algorithm_used"),
        *("n_raters", "n_ratings", "error"),
    ]
    list_per_page = 50

    def has_delete_permission(self, request: HttpRequest, obj: Training | None = None) -> bool:
        return False

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        page, serving_id = super().get_changelist_instance(request), Policy.load().serving_id
        for training in page.result_list:
            training.is_serving = training.pk == serving_id
        return page

    def outcome(self, training: Any) -> str:
        if training.served_anyway:
            return "Serving, at staff’s word" if training.is_serving else "Served at staff’s word"
        if training.is_serving:
            return "Serving"
        return str(training.message or training.get_state_display())

    @admin.display(description="algorithm")
    def algorithm_used(self, training: Training) -> str:
        return training.recipe_label

    def duration(self, training: Training) -> str:
        return "–" if training.seconds is None else f"{training.seconds:.1f} s"

    @admin.display(description="held-out error")
    def error(self, training: Training) -> str:
        return interval(training.scores.get("model"), 3)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        """The button “Train now” posts here."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        if request.method != "POST":
            return redirect("admin:training_training_changelist")
        training = schedule.request_training()
        self.log_addition(request, training, "Asked for a training.")
        return redirect(admin_url(training))

    def shown_state(self, training: Training) -> object:
        """Not which model is serving, which changes by itself every few minutes."""
        policy = Policy.load()
        return (
            training.pk < (policy.serving_id or 0),
            policy.pinned and policy.serving_id,
            Experiment.current(),
        )

    def page_context(self, request: HttpRequest, item: Training) -> dict[str, Any]:
        policy, experiment = Policy.load(), Experiment.current()
        bundle = Bundle.load(item.pk) if item.state == State.DONE else None
        context = {
            "policy": policy,
            "is_serving": item.pk == policy.serving_id,
            "is_older": item.pk < (policy.serving_id or 0),
            "would_end": experiment if experiment != item.experiment else None,
            "has_model": bundle is not None,
        }
        return context | (_map_context(bundle, request.GET.get("cell", "")) if bundle else {})

    @button("training.change_training")
    def serve(self, request: HttpRequest, training: Training) -> ButtonResult:
        experiment = Experiment.current()
        switching.serve(training)
        has_ended = experiment != Experiment.current()
        ended = f" That ended the comparison “{experiment}”." if has_ended else ""
        if Policy.load().pinned:
            return f"Rolled back. This model serves until you release it.{ended}"
        return f"This model is now serving, until a newer one is switched in.{ended}"

    @button("training.change_training")
    def release(self, request: HttpRequest, training: Training) -> ButtonResult:
        switching.release_rollback()
        return "Released the rollback, and asked for a new training.", schedule.request_training()


def _map_context(bundle: Bundle, chosen: str) -> dict[str, Any]:
    model = bundle.model.taste_map() or bundle.taste_model
    assert model.item_ids_ is not None
    catalogue, cells = current().catalogue, range(model.n_cells)
    busiest = int(model.totals_.counts[:-1].sum(axis=1).argmax())
    cell = next((each for each in cells if str(each + 1) == chosen), busiest)
    shares = model.plane_.eigenvalues / (model.plane_.eigenvalues.sum() or 1)
    table, sums, counts = model.tables_[cell], model.totals_.sums[cell], model.totals_.counts[cell]
    return {
        "is_own_map": model is bundle.model,
        "mapped_raters": model.plane_.n_raters,
        "scree": chart(range(1, len(shares) + 1), shares.tolist(), ".0%"),
        "plane": plane_chart(model, highlight=cell),
        "ends": axis_ends(model, catalogue),
        "cells": [each + 1 for each in cells],
        "cell": cell + 1,
        "table": [
            {
                "joke": catalogue.jokes.get(model.item_ids_[column]),
                "value": table[column],
                "mean": sums[column] / counts[column] if counts[column] else None,
                "count": round(counts[column]),
            }
            for column in (-table).argsort(kind="stable")[:TABLE_ROWS]
        ],
    }
