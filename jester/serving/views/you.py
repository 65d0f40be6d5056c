"""A visitor's own taste, history and friend link."""

import secrets

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from jester.ratings.membership import latest_group
from jester.ratings.models import FriendLink
from jester.ratings.visitors import Visitor, find_by_id
from jester.serving.choosing import gauge_progress
from jester.serving.explaining import stored_feedback
from jester.serving.friends import MIN_SHARED_JOKES, likeness
from jester.serving.taste import Taste
from jester.serving.views.visiting import BAR, form_fields, personal
from jester.training.snapshot import current

PAGE_SIZE = 25
INVITATION = "invitation"  # the cookie that remembers a friend's link through the warm-up


@require_safe
@personal
def taste(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    snapshot = current()
    done, size = gauge_progress(snapshot, visitor)
    if done < size or not visitor.ratings:
        return render(request, "visitor/taste_locked.html", {"done": done, "size": size})
    context = {
        **form_fields(request, visitor),
        "taste": Taste(snapshot, visitor),
        "group": latest_group(visitor),
        "n_ratings": len(visitor.ratings),
        "link": FriendLink.objects.filter(rater=visitor.rater_id or 0).first(),
        "invitation": FriendLink.objects.filter(slug=request.COOKIES.get(INVITATION, "")).first(),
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
    return render(request, "visitor/history.html", context | {"bar": BAR})


@personal
def friend_link(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    links = FriendLink.objects.filter(rater=visitor.rater_id or 0)
    if "revoke" in request.POST:
        links.delete()
    elif request.method == "POST" and visitor.rater_id and not links.exists():
        FriendLink.objects.create(rater_id=visitor.rater_id, slug=secrets.token_urlsafe(16))
    return redirect("/taste/#friend")


@require_safe
@personal
def compare(request: HttpRequest, visitor: Visitor, slug: str) -> HttpResponse:
    link = get_object_or_404(FriendLink, slug=slug)
    context = {
        "own_link": link.rater_id == visitor.rater_id,
        "likeness": likeness(current(), visitor, find_by_id(link.rater_id) or Visitor()),
        "needed": MIN_SHARED_JOKES,
    }
    response = render(request, "visitor/compare.html", context)
    if not context["own_link"]:
        response.set_cookie(
            INVITATION, slug, httponly=True, samesite="Lax", secure=request.is_secure()
        )
    return response
