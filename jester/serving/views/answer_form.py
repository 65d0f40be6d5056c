"""Reading the form that answers a joke."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpRequest

from jester.core.errors import UserError
from jester.ratings.events import hundredths
from jester.ratings.models import SCALE, Action
from jester.serving.answer_rules import MAX_MILLISECONDS, AnswerRequest
from jester.serving.views.visiting import BAR

ACTIONS = {action.label: action for action in Action if action != Action.CHANGE}


def read_answer(form: Mapping[str, Any]) -> AnswerRequest:
    def number(name: str) -> int | None:
        text = form.get(name, "")
        return None if text == "" else min(max(int(text), 0), MAX_MILLISECONDS)

    try:
        action = ACTIONS[form.get("action", "rate")]
        return AnswerRequest(
            action,
            joke_id=int(form.get("joke", "")),
            value=hundredths(float(form.get("value", ""))) if action == Action.RATE else None,
            undoes=number("undoes") if action == Action.UNDO else None,
            response_ms=number("response_ms"),
            screen=number("screen"),
            tap=number("tap"),
            seen=number("seen") or 0,
            waited_ms=number("waited_ms") or 0,
        )
    except (KeyError, ValueError, TypeError, OverflowError):
        raise UserError(
            f"A rating needs a joke, and a number from {SCALE[0]:g} to {SCALE[1]:g}."
        ) from None


def warn_if_untouched(request: HttpRequest, form: Mapping[str, Any]) -> bool:
    if untouched := form.get("action", "rate") == "rate" and form.get("value") == BAR.untouched:
        messages.warning(
            request, "Nothing was stored. Move the handle along the bar, then press Rate."
        )
    return bool(untouched)
