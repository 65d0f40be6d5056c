from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from jester.core.models import Site
from jester.core.staff import admin_url
from jester.training.admin.recipe_form import RecipeForm
from jester.training.models import Experiment, Policy
from jester.training.runs import request_training


class PolicyForm(RecipeForm):
    @property
    def recipe_changed(self) -> bool:
        chosen = {"algorithm": self.cleaned_data.get("algorithm")}
        return Policy.load().recipe != chosen | {"options": self.cleaned_data.get("options") or {}}

    def clean(self) -> None:
        if self.recipe_changed and Experiment.current():
            raise forms.ValidationError("End the live comparison before changing the algorithm.")


@admin.register(Policy)
class PolicyAdmin(admin.ModelAdmin[Policy]):
    form = PolicyForm
    fields = ("algorithm", "options", "retrain_minutes", "explore_percent")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Policy | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect(admin_url(Policy.load()))

    def save_model(self, request: HttpRequest, obj: Policy, form: PolicyForm, change: bool) -> None:
        retrain = form.recipe_changed
        obj.save(update_fields=self.fields)  # a worker may be switching the model in just now
        Site.announce_change()
        if retrain:
            self.message_user(request, f"{request_training()} will try the new algorithm.")
