"""Accounts: mostly Django's own views, with limits, and with messages that say what happened."""

import logging
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from jester.core import limits
from jester.core.branding import BRANDING
from jester.core.database import writing
from jester.core.models import Site
from jester.ratings.accounts import Merged, add_to_account
from jester.ratings.cookies import replace_token, token_of
from jester.ratings.owners import inherit_pages
from jester.ratings.visitors import Visitor, find_by_token
from jester.serving.account_forms import EmailForm, LogInForm, ResetForm, SignUpForm

BACKEND = "django.contrib.auth.backends.ModelBackend"

logger = logging.getLogger(__name__)


def on_this_device(request: HttpRequest) -> Visitor:
    """Whoever has rated in this browser while logged out."""
    return find_by_token(token_of(request)) or Visitor()


def _take_device_ratings(request: HttpRequest, user: User) -> Merged:
    rater_id = on_this_device(request).rater_id
    merged = add_to_account(rater_id, user) if rater_id else Merged(0, 0)
    inherit_pages(request, rater_id)
    replace_token(request)
    return merged


def _ratings(count: int) -> str:
    return f"{count:,} rating{pluralize(count)}"


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        messages.info(request, f"You are already logged in, as {request.user.get_username()}.")
        return redirect("data")
    form = SignUpForm(request.POST or None)
    if not settings.MAIL_CONFIGURED:
        del form.fields["email"]
    if form.is_valid():
        limits.ACCOUNT_FORMS.spend(request)
        user = form.save(commit=False)  # hashing is slow, so it comes before the transaction
        try:
            with writing():
                user.save()
        except IntegrityError:
            form.add_error("username", "Someone has just taken that name.")
        else:
            auth.login(request, user, BACKEND)
            _take_device_ratings(request, user)
            messages.success(request, "Welcome. Your ratings are now kept in your account.")
            return redirect("rate")
    context = {"form": form, "n_ratings": len(on_this_device(request).ratings)}
    return render(request, "account/sign_up.html", context)


class LogIn(views.LoginView):
    template_name = "account/log_in.html"
    form_class = LogInForm

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        limits.ACCOUNT_FORMS.spend(request)
        return super().post(request, *args, **kwargs)

    def get_default_redirect_url(self) -> str:
        return reverse("merge" if on_this_device(self.request).ratings else "rate")


class LogOut(views.LogoutView):
    http_method_names = ["get", "post"]

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return render(request, "account/log_out.html")


@never_cache
@login_required
def merge(request: HttpRequest) -> HttpResponse:
    """The browser's ratings may be a stranger's, so they join an account only at its word."""
    assert isinstance(request.user, User)
    if not (n_ratings := len(on_this_device(request).ratings)):
        return redirect("rate")
    if request.method != "POST":
        return render(request, "account/merge.html", {"n_ratings": n_ratings})
    added, kept = _take_device_ratings(request, request.user)
    own = f" Where you had rated the same joke, your account keeps its own: {_ratings(kept)}."
    messages.success(request, f"Added {_ratings(added)} to your account.{own if kept else ''}")
    return redirect("rate")


@never_cache
@sensitive_post_parameters()
@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        limits.PASSWORD_CHECKS.spend(request, str(request.user.pk))
    form = EmailForm(request.POST or None, instance=User.objects.get(pk=request.user.pk or 0))
    if not form.is_valid():
        return render(request, "account/email.html", {"form": form})
    form.instance.save(update_fields=["email"])
    email = form.instance.email
    messages.success(
        request, f"Your email is now {email}." if email else "You now have no email here."
    )
    return redirect("data")


class ChangePassword(views.PasswordChangeView):
    template_name = "account/new_password.html"
    success_url = reverse_lazy("data")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        messages.success(self.request, "Your password is changed, and other devices logged out.")
        return response


class ResetPassword(views.PasswordResetView):
    template_name = "account/reset.html"
    email_template_name = "account/reset_mail.txt"
    form_class = ResetForm
    success_url = reverse_lazy("login")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not settings.MAIL_CONFIGURED:
            raise Http404
        # The configured address, since the Host header is the requester's to choose.
        self.extra_email_context = {
            "site": settings.SITE_URL or request.build_absolute_uri("/")[:-1],
            "name": BRANDING.get().name,
        }
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        mailbox = form.cleaned_data["email"].casefold()
        limits.ACCOUNT_FORMS.spend(self.request)
        limits.RESETS_PER_MAILBOX.spend(self.request, mailbox)
        try:
            response = super().form_valid(form)
        except OSError as error:
            logger.error("Mail failed", extra={"why": type(error).__name__})
            limits.RESETS_PER_MAILBOX.refund(self.request, mailbox)
            Site.change(mail_is_failing=True)
            form.add_error(
                None, "We cannot send mail just now, so no link was sent. Try again later."
            )
            return self.render_to_response(self.get_context_data(form=form), status=503)
        Site.change(mail_is_failing=False)
        messages.success(self.request, "If an account has that address, a link is on its way.")
        return response


class ConfirmReset(views.PasswordResetConfirmView):
    template_name = "account/new_password.html"
    success_url = reverse_lazy("merge")
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        messages.success(self.request, "Your password is changed, and you are logged in.")
        return response
