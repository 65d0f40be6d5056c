"""Admin pages that show one object and offer buttons, in place of a form."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import PermissionDenied
from django.db import models
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from jester.core.errors import UserError

MOST_LOGGED = 1000

M = TypeVar("M", bound=models.Model)
# A button's method says what it did and, if that made something new, what to show next.
Pressed = str | tuple[str, models.Model]
Method = TypeVar("Method", bound=Callable[..., Pressed])


def button(permission: str) -> Callable[[Method], Method]:
    """Let those with the permission call this method by posting do=its name."""

    def mark(method: Method) -> Method:
        vars(method)["permission"] = permission
        return method

    return mark


def admin_url(item: models.Model) -> str:
    return reverse(f"admin:{item._meta.app_label}_{item._meta.model_name}_change", args=[item.pk])


class PageAdmin(admin.ModelAdmin[M]):
    page_template: str

    def page_context(self, request: HttpRequest, item: M) -> dict[str, Any]:
        return {}

    def show(self, request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts, "title": title}
        return render(request, template, shared | context)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (item := self.get_object(request, object_id)) is None:
            raise Http404
        if request.method == "POST":
            return self._press(request, item)
        context = self.page_context(request, item)
        return self.show(request, self.page_template, str(item), item=item, **context)

    def _press(self, request: HttpRequest, item: M) -> HttpResponse:
        method: Any = getattr(self, request.POST.get("do", ""), None)
        if not (hasattr(method, "permission") and request.user.has_perm(method.permission)):
            raise PermissionDenied
        try:
            pressed = method(request, item)
        except UserError as error:
            messages.error(request, str(error))
            return redirect(request.get_full_path())
        message, shown = pressed if isinstance(pressed, tuple) else (pressed, item)
        self.log_change(request, item, message)
        messages.success(request, message)
        return redirect(request.get_full_path() if shown is item else admin_url(shown))


def report_action(
    page: admin.ModelAdmin[Any], request: HttpRequest, items: models.QuerySet[Any], done: str
) -> None:
    """Log a bulk action against each object, and say how many there were. Call it before acting."""
    logged = list(items[:MOST_LOGGED])
    LogEntry.objects.log_actions(request.user.pk or 0, logged, CHANGE, f"{done}.")
    page.message_user(request, f"{done}: {items.count():,}.", messages.SUCCESS)
