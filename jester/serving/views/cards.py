"""A portrait to share. Its address holds all that it shows, and nothing that leads to the rater."""

from django.contrib import messages
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from jester.ratings.visitors import Visitor
from jester.serving.portrait import Portrait
from jester.serving.views.look import picture_reply
from jester.serving.views.visiting import personal
from jester.training.snapshot import current

SALT = "card"


@require_POST
@personal
def make(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    whole = Portrait.of(current().catalogue, visitor) if visitor.ratings else Portrait()
    wanted = request.POST.getlist("show")
    chosen = {part: value for part, value in whole._asdict().items() if value and part in wanted}
    if not chosen:
        messages.warning(request, "Tick something for the card to show.")
        return redirect("taste")
    return redirect("card", signing.Signer(salt=SALT).sign_object(chosen))


def _portrait(key: str) -> Portrait:
    try:
        return Portrait(**signing.Signer(salt=SALT).unsign_object(key))
    except signing.BadSignature:
        raise Http404 from None


@require_safe
def show(request: HttpRequest, key: str) -> HttpResponse:
    portrait = _portrait(key)
    joke = current().catalogue.jokes.get(portrait.favourite or 0)
    context = {"portrait": portrait, "key": key, "joke": joke if joke and joke.suits() else None}
    return render(request, "visitor/card.html", context)


@require_safe
def picture(request: HttpRequest, key: str) -> HttpResponse:
    return picture_reply(_portrait(key).line)
