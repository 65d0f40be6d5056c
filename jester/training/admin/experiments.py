from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest

from jester.core.errors import UserError
from jester.core.staff import ButtonResult, PageAdmin, button
from jester.training import experiments, switching
from jester.training.admin.recipe_form import RecipeForm
from jester.training.models import Ending, Experiment, Policy
from recommender import create
from recommender.evaluation.sequential import MIN_PER_SIDE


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
    list_display = ["__str__", "running", "ending", "created_at", "ended_at"]

    def has_delete_permission(self, request: HttpRequest, obj: Experiment | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Experiment, form: Any, change: bool) -> None:
        experiments.start(obj)
        ours, theirs = (create(each.algorithm, each.options) for each in (Policy.load(), obj))
        if (ours.name, ours.options) == (theirs.name, theirs.options):
            messages.warning(
                request, "Both sides are the same algorithm, so neither can truly win."
            )

    def shown_state(self, experiment: Experiment) -> object:
        return experiment.running, experiment.results.get("winner")

    def page_context(self, request: HttpRequest, item: Experiment) -> dict[str, Any]:
        return {"results": item.results, "needed": MIN_PER_SIDE}

    @button("training.change_experiment")
    def adopt(self, request: HttpRequest, experiment: Experiment) -> ButtonResult:
        if not (winner := experiment.results.get("winner")):
            raise UserError("There is no clear winner to adopt.")
        if winner == "incumbent":
            return self.end(request, experiment)
        experiments.adopt_challenger(experiment)
        return f"Adopted {experiment.recipe_label}. Everyone gets it once it is trained."

    @button("training.change_experiment")
    def end(self, request: HttpRequest, experiment: Experiment) -> ButtonResult:
        switching.end_experiment(experiment, Ending.ENDED)
        return f"Ended the comparison. Everyone gets {experiment.incumbent}."
