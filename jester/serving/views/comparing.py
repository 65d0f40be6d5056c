"""Comparing with a friend. Both see the result, and the friend agrees to that first."""

import secrets

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from jester.core.database import writing
from jester.core.errors import NotFoundError
from jester.ratings.cookies import renew_token
from jester.ratings.models import Comparison, FriendLink
from jester.ratings.visitors import Visitor, find_by_id
from jester.serving.forms import NameForm
from jester.serving.friends import MIN_SHARED_JOKES, Likeness, for_both
from jester.serving.views.visiting import form_fields, personal, with_a_rater
from jester.training.snapshot import current

LISTED = 50


def comparisons_of(visitor: Visitor) -> QuerySet[Comparison]:
    own = visitor.rater_id or 0
    links = FriendLink.objects.filter(rater=own)
    return Comparison.objects.filter(Q(friend=own) | Q(link__in=links)).select_related("link")


def _other(comparison: Comparison, visitor: Visitor) -> tuple[str, Visitor]:
    if comparison.friend_id == visitor.rater_id:
        return "the friend who invited you", find_by_id(comparison.link.rater_id) or Visitor()
    return comparison.name or "a friend", find_by_id(comparison.friend_id) or Visitor()


@personal
def friends(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    links = FriendLink.objects.filter(rater=visitor.rater_id or 0, withdrawn=False)
    if request.method == "POST":
        with writing():
            if "revoke" in request.POST:
                Comparison.objects.filter(link__in=links).delete()
                if links.update(withdrawn=True):
                    messages.success(request, "Your link is withdrawn, with its results.")
            elif visitor.rater_id and not links.exists():
                FriendLink.objects.create(rater_id=visitor.rater_id, slug=secrets.token_urlsafe(16))
        return redirect("friend_link")
    results = [
        (comparison, name, Likeness.of(visitor, other))
        for comparison in comparisons_of(visitor).order_by("-pk")[:LISTED]
        for name, other in [_other(comparison, visitor)]
    ]
    context = {"link": links.first(), "results": results, **form_fields(request, visitor)}
    return render(request, "visitor/friends.html", context | {"has_rated": bool(visitor.ratings)})


@personal
def invitation(request: HttpRequest, visitor: Visitor, slug: str) -> HttpResponse:
    link = get_object_or_404(FriendLink, slug=slug)
    form = NameForm(request.POST if request.method == "POST" else None)
    if link.withdrawn:
        raise NotFoundError("Whoever sent this link has withdrawn it.")
    if link.rater_id == visitor.rater_id:
        messages.info(request, "That is your own link. Send it to someone else.")
        return redirect("friend_link")
    comparison = link.comparisons.filter(friend=visitor.rater_id or 0).first()
    if comparison is None and form.is_valid():
        friend_id = with_a_rater(request, visitor).rater_id or 0
        with writing():
            comparison, _ = link.comparisons.get_or_create(
                friend_id=friend_id, defaults=form.cleaned_data
            )
    if comparison:
        return redirect("comparison", slug, comparison.pk)
    renew_token(request)
    return render(request, "visitor/invitation.html", {"form": form})


@require_safe
@personal
def result(request: HttpRequest, visitor: Visitor, slug: str, number: int) -> HttpResponse:
    comparison = comparisons_of(visitor).filter(link__slug=slug, pk=number).first()
    if comparison is None:  # perhaps the address of a result was passed on
        return redirect("compare", slug)
    name, other = _other(comparison, visitor)
    likeness = Likeness.of(visitor, other)
    context = {
        "name": name,
        "likeness": likeness,
        "for_both": likeness.is_known and for_both(current(), visitor, other),
        "needed": MIN_SHARED_JOKES,
    }
    return render(request, "visitor/compare.html", context)
