from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User
from django.core import mail
from django.template.loader import render_to_string

EMAIL_HELP = "Used only to reset your password."


class SignUpForm(auth_forms.UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"email": "Email (optional)"}
        help_texts = {"username": "", "email": EMAIL_HELP}


class LogInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match an account.",
    }

    def clean_username(self) -> str:
        """Letter case does not matter, just as it does not when signing up."""
        typed: str = self.cleaned_data["username"]
        names = list(User.objects.filter(username__iexact=typed).values_list("username", flat=True))
        return names[0] if len(names) == 1 else typed


class EmailForm(forms.ModelForm[User]):
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    class Meta:
        model = User
        fields = ["email"]
        labels = {"email": "Email"}
        help_texts = {"email": f"{EMAIL_HELP} Leave it empty to remove it."}

    def clean_password(self) -> None:
        if not self.instance.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class ResetForm(auth_forms.PasswordResetForm):
    """Django's own would swallow a failure to send."""

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Opened even for an unknown address, so that an outage does not tell who has an account.
        with mail.get_connection() as self.connection:
            super().save(*args, **kwargs)

    def send_mail(  # type: ignore[override]
        self,
        subject: str,
        template: str,
        context: dict[str, Any],
        sender: str | None,
        to: str,
        **_: Any,
    ) -> None:
        body = render_to_string(template, context)
        mail.send_mail("Reset your password", body, sender, [to], connection=self.connection)
