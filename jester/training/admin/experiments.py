from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from jester.core.errors import UserError
from jester.core.staff import PageAdmin, Pressed, button
from jester.ratings import figures
from jester.training import experiments, switching
from jester.training.admin.recipe_form import RecipeForm
from jester.training.models import Experiment


class ExperimentForm(RecipeForm):
    def clean(self) -> None:
        if problem := experiments.why_not_start():
            raise forms.ValidationError(problem)


@admin.register(Experiment)
class ExperimentAdmin(PageAdmin[Experiment]):
    page_template = "staff/experiment.html"
    form = ExperimentForm
    fieldsets = [
        (
            "The challenger",
            {
                "fields": ["algorithm", "options"],
                "description": "Half of the new raters get this, and half what is serving now.",
            },
        )
    ]
    list_display = ["__str__", "running", "created_at", "ended_at"]

    def has_delete_permission(self, request: HttpRequest, obj: Experiment | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Experiment, form: Any, change: bool) -> None:
        experiments.start(obj)

    def page_context(self, request: HttpRequest, item: Experiment) -> dict[str, Any]:
        figure = figures.read(experiments.figure_name(item))
        return {
            "results": figure.data,
            "as_of": figure.computed_at,
            "needed": experiments.MIN_RATERS_PER_SIDE,
        }

    @button("training.change_experiment")
    def adopt(self, request: HttpRequest, experiment: Experiment) -> Pressed:
        winner = figures.read(experiments.figure_name(experiment)).data.get("winner")
        if not (winner and experiment.running):
            raise UserError("There is no clear winner to adopt.")
        if winner == "incumbent":
            return self.end(request, experiment)
        experiments.adopt_challenger(experiment)
        return f"Adopted {experiment.recipe_label}. Everyone gets it once it is trained."

    @button("training.change_experiment")
    def end(self, request: HttpRequest, experiment: Experiment) -> Pressed:
        switching.end_experiment(experiment)
        return f"Ended the comparison. Everyone gets {experiment.incumbent}."
