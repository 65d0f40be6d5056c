"""A link that makes the first admin, so that there is never a default password."""

from django.contrib import auth
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from jester.core.database import writing
from jester.core.models import Site
from jester.serving.views.accounts import BACKEND

SALT = "first admin"
VALID_SECONDS = 24 * 3600


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def welcome_path() -> str:
    return reverse("welcome", args=[signing.TimestampSigner(salt=SALT, sep=".").sign("admin")])


@never_cache
def welcome(request: HttpRequest, key: str) -> HttpResponse:
    try:
        signing.TimestampSigner(salt=SALT, sep=".").unsign(key, max_age=VALID_SECONDS)
    except signing.BadSignature:
        raise Http404 from None
    if has_admin():
        return redirect("admin:index")
    form = UserCreationForm[User](
        request.POST or None, instance=User(is_staff=True, is_superuser=True)
    )
    if not form.is_valid():
        return render(request, "account/welcome.html", {"form": form})
    admin = form.save(commit=False)  # hashing is slow, so it comes before the transaction
    with writing():
        Site.locked()  # of two at once, only one is first
        if not has_admin():
            admin.save()
            auth.login(request, admin, BACKEND)
    return redirect("admin:index")
