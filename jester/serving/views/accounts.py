"""Django's own account views, with limits on how often they may be posted to."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from jester.core import limits
from jester.serving.forms import SignUpForm

BACKEND = "django.contrib.auth.backends.ModelBackend"


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    form = SignUpForm(request.POST or None)
    if not settings.MAIL_CONFIGURED:
        del form.fields["email"]
    if form.is_valid():
        limits.ACCOUNT_FORMS.spend(request)
        auth.login(request, form.save(), BACKEND)
        messages.success(request, "Welcome. Your ratings are now kept in your account.")
        return redirect("rate")
    return render(request, "account/sign_up.html", {"form": form})


class LogIn(views.LoginView):
    template_name = "account/log_in.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        limits.ACCOUNT_FORMS.spend(request)
        return super().post(request, *args, **kwargs)


class ChangePassword(views.PasswordChangeView):
    template_name = "account/new_password.html"
    success_url = reverse_lazy("data")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is changed, and other devices logged out.")
        return super().form_valid(form)


class ResetPassword(views.PasswordResetView):
    template_name = "account/reset.html"
    email_template_name = "account/reset_mail.txt"
    success_url = reverse_lazy("login")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not settings.MAIL_CONFIGURED:
            raise Http404
        # The configured address, since the Host header is the requester's to choose.
        self.extra_email_context = {
            "site": settings.SITE_URL or request.build_absolute_uri("/")[:-1]
        }
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        limits.ACCOUNT_FORMS.spend(self.request)
        limits.RESETS_PER_MAILBOX.spend(self.request, form.cleaned_data["email"].casefold())
        messages.success(self.request, "If an account has that address, a link is on its way.")
        return super().form_valid(form)


class ConfirmReset(views.PasswordResetConfirmView):
    template_name = "account/new_password.html"
    success_url = reverse_lazy("rate")
    post_reset_login = True
    post_reset_login_backend = BACKEND
