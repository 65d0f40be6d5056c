"""What we hold of a visitor: seeing it, taking a copy, and deleting it."""

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from jester.ratings import personal_data
from jester.ratings.cookies import replace_token
from jester.ratings.visitors import Visitor
from jester.serving.choosing import audience_of
from jester.serving.views.accounts import on_this_device
from jester.serving.views.visiting import account_of, form_fields, personal
from jester.training.snapshot import current


@require_safe
@personal
def your_data(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    context = {
        **form_fields(request, visitor),
        "n_ratings": len(visitor.ratings),
        "n_unmerged": len(on_this_device(request).ratings) if account_of(request) else 0,
        "days": personal_data.MODELS_FORGET_IN_DAYS,
    }
    return render(request, "visitor/data.html", context)


@require_safe
@personal
def download(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    return JsonResponse(
        personal_data.personal_data(
            visitor.rater_id, account_of(request), audience_of(current(), visitor).adult
        ),
        json_dumps_params={"indent": 2},
        headers={"Content-Disposition": 'attachment; filename="my-jester-data.json"'},
    )


@require_POST
@personal
def erase(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    account = account_of(request)
    if visitor.rater_id is None and account is None:
        messages.info(
            request, "Nothing was deleted: this browser has no ratings, and is not logged in."
        )
        return redirect("data")
    personal_data.erase(visitor.rater_id, account)
    if account is None:
        replace_token(request)
    elif not account.is_staff:
        auth.logout(request)
    what = "ratings have" if account and account.is_staff else "data has"
    messages.success(request, f"Your {what} been deleted.")
    return redirect("home")
