"""Tags and filters that every template has."""

from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse

from jester.core.models import Branding

register = template.Library()
register.simple_tag(static)


@register.filter
def signed(value: float | str | None, digits: int = 1) -> str:
    if value is None or isinstance(value, str):  # a template passes "" for what is missing
        return "–"
    return f"{value:+z.{digits}f}".replace("-", "−") if round(value, digits) else f"{0:.{digits}f}"


@register.filter
def shade(value: float, most: float) -> str:
    """The class that tints a cell of a table by its sign and size."""
    return f"{'warm' if value > 0 else 'cold'}-{min(int(3 * abs(value) / most), 2)}"


@register.filter
def percent(share: float | str | None) -> str:
    return "–" if share is None or isinstance(share, str) else f"{share:.0%}"


@register.filter
def interval(estimate: dict[str, Any] | None, digits: int = 2) -> str:
    """A stored Estimate, as a value ± its margin."""
    if not estimate:
        return "–"
    value, high = estimate["value"], estimate["high"]
    margin = "" if high is None else f" ± {high - value:.{digits}f}"
    return f"{value:z.{digits}f}{margin}".replace("-", "−")


@register.simple_tag
def logo(branding: Branding) -> str:
    return f"{reverse('logo')}?v={branding.look}" if branding.logo else static("jester/hat.svg")


@register.simple_tag
def is_demo() -> bool:
    return bool(settings.DEMO)


@register.simple_tag
def mail_configured() -> bool:
    return bool(settings.MAIL_CONFIGURED)


@register.simple_tag(takes_context=True)
def absolute(context: template.Context, path: str) -> str:
    return absolute_url(context["request"], path)


def absolute_url(request: HttpRequest, path: str) -> str:
    return f"{settings.SITE_URL}{path}" if settings.SITE_URL else request.build_absolute_uri(path)
