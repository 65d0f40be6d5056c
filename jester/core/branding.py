"""The owner's name and look, as a process holds them in memory."""

from typing import Any

from django.http import HttpRequest

from jester.core.models import Branding
from jester.core.polled import Polled

BRANDING: Polled[Branding] = Polled(lambda *_: Branding.objects.first() or Branding())


def in_templates(request: HttpRequest) -> dict[str, Any]:
    return {"branding": BRANDING.get}  # asked only by the pages that show it
