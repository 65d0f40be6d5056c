"""The projector's screen. Its address is all that it needs."""

import segno
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from jester.core.tags import absolute_url
from jester.groups.class_map import ClassMap
from jester.groups.lesson import MIN_RATERS, Lesson
from jester.ratings.models import RaterGroup

STEPS = {
    "map": "Our map",
    "ratings": "The ratings",
    "correlations": "The correlations",
    "components": "Two components",
    "cells": "The cells",
    "table": "One cell’s table",
    "verdicts": "Our verdict",
}


@require_safe
@never_cache
def screen(request: HttpRequest, code: str, key: str) -> HttpResponse:
    group = RaterGroup.with_code(code)
    if not constant_time_compare(key, group.screen_key):
        raise Http404
    class_map = ClassMap(group)
    context = {"group": group, "map": class_map}
    if "live" in request.GET:
        return render(request, "groups/live.html", context)

    names = list(STEPS)
    step = request.GET["step"] if request.GET.get("step") in STEPS else names[0]
    place = names.index(step)
    before = names[place - 1] if place > 0 else None
    after = names[place + 1] if place + 1 < len(names) else None
    frame = {**context, "steps": STEPS, "step": step, "before": before, "after": after}
    if place:
        lesson = {"lesson": Lesson(group, class_map), "title": STEPS[step], "needed": MIN_RATERS}
        return render(request, "groups/lesson.html", frame | lesson)
    address = absolute_url(request, group.join_path)
    qr_code = segno.make(address, error="m").svg_inline(omitsize=True, light="#fff", title=address)
    return render(
        request, "groups/screen.html", {**frame, "address": address, "qr_code": mark_safe(qr_code)}
    )
