"""A visitor's own taste, history and choices."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from jester.core.database import writing
from jester.ratings.cookies import renew_token
from jester.ratings.membership import latest_group
from jester.ratings.models import Rater
from jester.ratings.visitors import Visitor
from jester.serving.choosing import audience_of, gauge_progress
from jester.serving.explaining import stored_feedback
from jester.serving.forms import ChoicesForm
from jester.serving.portrait import Portrait
from jester.serving.taste import Taste
from jester.serving.views.comparing import comparisons_of
from jester.serving.views.visiting import BAR, form_fields, personal, with_a_rater
from jester.training.snapshot import current

PAGE_SIZE = 25


@require_safe
@personal
def taste(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    snapshot = current()
    done, size = gauge_progress(snapshot, visitor)
    if len(visitor.ratings) < (size if done < size else 1):
        return render(request, "visitor/taste_locked.html", {"done": done, "size": size})
    context = {
        **form_fields(request, visitor),
        "taste": Taste(snapshot, visitor),
        "group": latest_group(visitor),
        "n_ratings": len(visitor.ratings),
        "n_comparisons": comparisons_of(visitor).count(),
        "portrait": Portrait.of(snapshot.catalogue, visitor),
    }
    return render(request, "visitor/taste.html", context)


@require_safe
@personal
def history(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    jokes, by_best = current().catalogue.jokes, request.GET.get("sort") == "best"
    rows = [(jokes[joke], n) for joke, n in reversed(visitor.ratings.items()) if joke in jokes]
    if by_best:
        rows.sort(key=lambda row: -row[1])
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    told = stored_feedback(current(), visitor, request.GET.get("done", ""))
    context = {"page": page, "by_best": by_best, "feedback": told, **form_fields(request, visitor)}
    adult = audience_of(current(), visitor).adult
    return render(request, "visitor/history.html", context | {"bar": BAR, "adult": adult})


@personal
def choices(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    snapshot, data = current(), request.POST if request.method == "POST" else None
    form = ChoicesForm(data, snapshot.catalogue, audience_of(snapshot, visitor))
    if not form.is_valid():
        renew_token(request)
        return render(
            request, "visitor/choices.html", {"form": form, **form_fields(request, visitor)}
        )
    adult, languages = form.audience()
    rater = Rater.objects.filter(pk=with_a_rater(request, visitor).rater_id or 0)
    with writing():
        rater.update(wants_adult=adult, languages=" ".join(languages))
    messages.success(request, "Your choices are saved.")
    return redirect("choices")
