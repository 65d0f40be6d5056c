"""The gauge designer's buttons."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from jester.core.errors import UserError
from jester.core.staff import ButtonResult, PageAdmin, admin_url, button
from jester.jokes import gauge_sets
from jester.jokes.models import GaugeSet, Joke
from jester.jokes.text import tidy
from jester.ratings.models import RaterGroup
from jester.training import own_gauge
from jester.training.admin.gauge_page import (
    designer_context,
    latest_study,
    pins_and_exclusions,
    still_fits,
)
from jester.training.models import GaugeStudy
from jester.training.snapshot import current

CHANGE = "jokes.change_gaugeset"


@admin.register(GaugeSet)
class GaugeSetAdmin(PageAdmin[GaugeSet]):
    page_template = "staff/gauge_set.html"
    list_display = ["name", "active", "size", "activated_at"]
    ordering = ["-active", "-pk"]
    actions = None

    def size(self, gauge_set: GaugeSet) -> int:
        return gauge_set.entries.count()

    def has_delete_permission(self, request: HttpRequest, obj: GaugeSet | None = None) -> bool:
        return not (obj and obj.used) and super().has_delete_permission(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        waiting = RaterGroup.objects.filter(gauge_set__in=objs)
        return list(map(str, objs)), {}, set(), [f"The group {group}" for group in waiting]

    def response_add(self, request: HttpRequest, obj: GaugeSet, *_: Any, **__: Any) -> HttpResponse:
        return redirect(admin_url(obj))

    def shown_state(self, gauge_set: GaugeSet) -> object:
        active = gauge_sets.active_gauge_set()
        suggestion = latest_study(gauge_set, GaugeStudy.Kind.SUGGEST)
        own = gauge_set.name, gauge_set.joke_ids(), gauge_set.pinned, gauge_set.excluded
        return own, active and active.pk, suggestion and suggestion.pk

    def page_context(self, request: HttpRequest, item: GaugeSet) -> dict[str, Any]:
        editable = not item.used and self.has_change_permission(request)
        return {"editable": editable, **designer_context(item, request.GET.get("q", ""))}

    @button(CHANGE)
    def add(self, request: HttpRequest, draft: GaugeSet) -> ButtonResult:
        joke_id = _joke_id(request)
        if joke_id in draft.joke_ids() or not Joke.objects.shown().filter(pk=joke_id).exists():
            raise UserError(f"Joke {joke_id} is in the set already, or is not live.")
        gauge_sets.set_jokes(draft, [*draft.joke_ids(), joke_id])
        return f"Added joke {joke_id}."

    @button(CHANGE)
    def remove(self, request: HttpRequest, draft: GaugeSet) -> ButtonResult:
        joke_id = _member_id(request, draft)
        gauge_sets.set_jokes(draft, [each for each in draft.joke_ids() if each != joke_id])
        return f"Removed joke {joke_id}."

    @button(CHANGE)
    def move_up(self, request: HttpRequest, draft: GaugeSet) -> ButtonResult:
        return _move(draft, _member_id(request, draft), -1)

    @button(CHANGE)
    def move_down(self, request: HttpRequest, draft: GaugeSet) -> ButtonResult:
        return _move(draft, _member_id(request, draft), 1)

    @button(CHANGE)
    def pin(self, request: HttpRequest, draft: GaugeSet) -> ButtonResult:
        return _toggle(draft, "pinned", _joke_id(request))

    @button(CHANGE)
    def exclude_joke(self, request: HttpRequest, draft: GaugeSet) -> ButtonResult:
        return _toggle(draft, "excluded", _joke_id(request))

    @button(CHANGE)
    def suggest(self, request: HttpRequest, draft: GaugeSet) -> ButtonResult:
        asked = {
            "size": _number(request, "size"),
            "lean": _number(request, "lean") / 100,
            **pins_and_exclusions(draft),
        }
        draft.studies.create(kind=GaugeStudy.Kind.SUGGEST, request=asked)
        return "Asked for a suggestion."

    @button(CHANGE)
    def use_suggestion(self, request: HttpRequest, draft: GaugeSet) -> ButtonResult:
        study = latest_study(draft, GaugeStudy.Kind.SUGGEST)
        if not (study and study.result):
            raise UserError("There is no suggestion yet.")
        if not still_fits(study.result["jokes"], draft):
            raise UserError(
                "Jokes have been pinned, excluded or retired since. Press Suggest again."
            )
        gauge_sets.set_jokes(draft, study.result["jokes"])
        return "Took the suggested jokes."

    @button(CHANGE)
    def back_test(self, request: HttpRequest, gauge_set: GaugeSet) -> ButtonResult:
        jokes = gauge_set.live_joke_ids()
        gauge_set.studies.create(kind=GaugeStudy.Kind.BACK_TEST, request={"jokes": jokes})
        return "Asked for a back-test."

    @button("jokes.add_gaugeset")
    def draft_better(self, request: HttpRequest, gauge_set: GaugeSet) -> ButtonResult:
        if not (jokes := own_gauge.better_gauge(current(poll=True))):
            raise UserError("The site no longer knows of a clearly better set.")
        draft = gauge_sets.create_draft("Proposed by the site", jokes)
        return "Made a draft of the proposed set. Activate it if you like it.", draft

    @button("jokes.add_gaugeset")
    def copy(self, request: HttpRequest, gauge_set: GaugeSet) -> ButtonResult:
        draft = gauge_sets.create_draft(f"Copy of {gauge_set}", gauge_set.live_joke_ids())
        return "Copied it to a new draft.", draft

    @button(CHANGE)
    def rename(self, request: HttpRequest, gauge_set: GaugeSet) -> ButtonResult:
        gauge_set.name = tidy(request.POST.get("name", ""))[:100] or gauge_set.name
        gauge_set.save(update_fields=["name"])
        return f"Renamed it “{gauge_set}”."

    @button("jokes.activate_gaugeset")
    def activate(self, request: HttpRequest, gauge_set: GaugeSet) -> ButtonResult:
        if gauge_set.active and not gauge_set.picked_by_site:
            raise UserError("This set is active already.")
        gauge_sets.activate(gauge_set)
        return "Activated. Newcomers get this set; everyone else keeps theirs."


def _number(request: HttpRequest, name: str) -> int:
    text = request.POST.get(name, "")
    if not (text.isdecimal() and len(text) < 10):
        raise UserError(f"The {name} must be a whole number.")
    return int(text)


def _joke_id(request: HttpRequest) -> int:
    return _number(request, "joke")


def _member_id(request: HttpRequest, draft: GaugeSet) -> int:
    if (joke_id := _joke_id(request)) not in draft.joke_ids():
        raise UserError(f"Joke {joke_id} is not in this set.")
    return joke_id


def _move(draft: GaugeSet, joke_id: int, step: int) -> str:
    ids = draft.joke_ids()
    place = ids.index(joke_id)
    ids.insert(max(place + step, 0), ids.pop(place))
    gauge_sets.set_jokes(draft, ids)
    return f"Moved joke {joke_id}."


def _toggle(draft: GaugeSet, field: str, joke_id: int) -> str:
    marked = sorted({*getattr(draft, field)} ^ {joke_id})
    GaugeSet.objects.filter(pk=draft.pk).update(**{field: marked})
    return f"Joke {joke_id} is {'now' if joke_id in marked else 'no longer'} {field}."
