from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.template.loader import render_to_string

from jester.core.models import Site
from jester.core.staff import SingletonAdmin
from jester.training.admin.recipe_form import RecipeForm
from jester.training.models import Experiment, Policy
from jester.training.schedule import request_training


class PolicyForm(RecipeForm):
    @property
    def recipe_changed(self) -> bool:
        chosen = {"algorithm": self.cleaned_data.get("algorithm")}
        return Policy.load().recipe != chosen | {"options": self.cleaned_data.get("options") or {}}

    def clean(self) -> None:
        if self.recipe_changed and Experiment.current():
            raise forms.ValidationError("End the live comparison before changing the algorithm.")


@admin.register(Policy)
class PolicyAdmin(SingletonAdmin[Policy]):
    form = PolicyForm
    settings = ("algorithm", "options", "retrain_minutes", "explore_percent")
    fields = ("serving_now", *settings)
    readonly_fields = ["serving_now"]

    def serving_now(self, policy: Policy) -> str:
        return render_to_string("staff/serving_now.html", {"policy": Policy.load()})

    def save_model(self, request: HttpRequest, obj: Policy, form: PolicyForm, change: bool) -> None:
        retrain = form.recipe_changed
        obj.save(update_fields=self.settings)  # a worker may be switching the model in just now
        Site.announce_change()
        if retrain:
            Policy.change(adopting=False)
            self.message_user(request, f"{request_training()} will try the new algorithm.")
