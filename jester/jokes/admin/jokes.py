"""Staff pages for jokes, topics and the joke of the day."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html

from jester.core.staff import GuardedAdmin, report_action
from jester.core.tags import signed
from jester.jokes.admin.shared import (
    StatusFilter,
    links_to,
    retire,
    warn_of_a_thin_gauge,
)
from jester.jokes.duplicates import near_duplicates
from jester.jokes.forms import JokeTextField
from jester.jokes.models import (
    DailyJoke,
    Joke,
    JokeQuerySet,
    Status,
    Topic,
    check_room_for,
)
from jester.jokes.text import opening

admin.site.register(Topic, GuardedAdmin)


class JokeForm(forms.ModelForm[Joke]):
    status = forms.ChoiceField(
        choices=Status.choices[:2], help_text="A retired joke is not served, but keeps its ratings."
    )

    class Meta:
        model = Joke
        fields = ["text", "topic", "status", "adult", "language", "credit", "live_at"]
        field_classes = {"text": JokeTextField}

    def clean(self) -> None:
        live_at = self.cleaned_data.get("live_at")
        if live_at and live_at > timezone.now() and self.cleaned_data.get("status") == Status.LIVE:
            self.cleaned_data["status"] = Status.SCHEDULED


@admin.register(Joke)
class JokeAdmin(GuardedAdmin[Joke]):
    form = JokeForm
    list_display = ["id", "joke", "topic", "status", "n_ratings", "mean_rating", "rating_spread"]
    list_display_links = ["id", "joke"]
    statuses = [Status.LIVE, Status.RETIRED, Status.SCHEDULED]
    list_filter = [StatusFilter, "adult", "topic", "language"]
    list_select_related = ["topic"]
    list_per_page = 50
    search_fields = ["text"]
    actions = ["retire", "restore"]
    change_list_template = "staff/joke_list.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Joke]:
        return Joke.objects.filter(status__in=self.statuses)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        term = search_term.strip()
        by_id = Q(pk=term) if term.isdecimal() and len(term) < 10 else Q()
        return queryset.search(term) | queryset.filter(by_id | Q(source_id=term)), False

    def get_exclude(self, request: HttpRequest, obj: Joke | None = None) -> list[str]:
        """A joke that has been out may have ratings, so it cannot go back to waiting."""
        return ["live_at"] if obj and obj.status != Status.SCHEDULED else []

    def get_readonly_fields(self, request: HttpRequest, obj: Joke | None = None) -> list[str]:
        figures = ["n_ratings", "mean_rating", "rating_spread", "imported_from", "source_id"]
        return figures if obj else []

    def save_model(self, request: HttpRequest, obj: Joke, form: Any, change: bool) -> None:
        check_room_for(not change)
        obj.retired_by_undo &= "status" not in form.changed_data
        own_fields = [*JokeForm.Meta.fields, "folded_text", "retired_by_undo"]  # not the tallies
        obj.save(update_fields=own_fields if change else None)
        if "text" in form.changed_data:
            others = dict(Joke.objects.published().exclude(pk=obj.pk).values_list("pk", "text"))
            if twins := near_duplicates([obj.text], others)[0][:3]:
                links = links_to({pk: others[pk] for pk in twins})
                messages.warning(request, format_html("This is much the same as: {}", links))
        if {"status", "adult"} & {*form.changed_data}:
            warn_of_a_thin_gauge(request, [obj.pk])

    def view_on_site(self, joke: Joke) -> str | None:
        return joke.get_absolute_url() if Joke.objects.shown().filter(pk=joke.pk).exists() else None

    @admin.display(ordering="text")
    def joke(self, joke: Joke) -> str:
        return opening(joke.text, 90)

    @admin.display(description="mean", ordering="mean")
    def mean_rating(self, joke: Joke) -> str:
        return signed(joke.mean)

    @admin.display(description="spread", ordering="spread")
    def rating_spread(self, joke: Joke) -> str:
        return "–" if joke.spread is None else f"{joke.spread:.1f}"

    @admin.action(description="Retire: stop serving, and keep the ratings", permissions=["change"])
    def retire(self, request: HttpRequest, jokes: JokeQuerySet) -> None:
        retire(self, request, jokes, "Retired")

    @admin.action(description="Restore: serve again", permissions=["change"])
    def restore(self, request: HttpRequest, jokes: JokeQuerySet) -> None:
        report_action(self, request, jokes.filter(status=Status.RETIRED), "Restored")
        jokes.filter(status=Status.RETIRED).set_status(Status.LIVE)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Refuse for jokes in use, without loading their ratings as Django would."""
        jokes = objs if isinstance(objs, JokeQuerySet) else Joke.objects.filter(pk=objs[0].pk)
        in_use = jokes.filter(Q(n_ratings__gt=0) | Q(gauge_entries__isnull=False)).distinct()[:20]
        # The tally can lag, so the ratings themselves have the last word.
        protected = list(in_use) or list(jokes.filter(pk__in=jokes.answered_ids()))
        reasons = [
            f"“{joke}” has ratings or is in a gauge set. Retire it instead." for joke in protected
        ]
        return [] if protected else list(map(str, jokes)), {"jokes": jokes.count()}, set(), reasons


class DailyJokeForm(forms.ModelForm[DailyJoke]):
    def clean_joke(self) -> Joke:
        joke: Joke = self.cleaned_data["joke"]
        if joke.adult or joke.status not in (Status.LIVE, Status.SCHEDULED):
            raise forms.ValidationError("Choose a joke that anyone can be shown.")
        return joke


@admin.register(DailyJoke)
class DailyJokeAdmin(GuardedAdmin[DailyJoke]):
    form = DailyJokeForm
    list_display = ["date", "joke"]
    list_select_related = ["joke"]
    raw_id_fields = ["joke"]
