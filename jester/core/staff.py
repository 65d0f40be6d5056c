"""What the admin's pages share: a guard against stale ones, and buttons in place of a form."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection, models
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac

from jester.core.errors import UserError
from jester.core.models import Singleton

MOST_LOGGED = 1000
STALE = "Nothing was done, because this has changed since you opened the page."

M = TypeVar("M", bound=models.Model)
S = TypeVar("S", bound=Singleton)
# A button's method says what it did and, if that made something new, what to show next.
ButtonResult = str | tuple[str, models.Model]
Method = TypeVar("Method", bound=Callable[..., ButtonResult])


def button(permission: str) -> Callable[[Method], Method]:
    """Let those with the permission call this method by posting do=its name."""

    def mark(method: Method) -> Method:
        vars(method)["permission"] = permission
        return method

    return mark


def admin_url(item: models.Model) -> str:
    return reverse(f"admin:{item._meta.app_label}_{item._meta.model_name}_change", args=[item.pk])


class GuardedAdmin(admin.ModelAdmin[M]):
    """Its pages say what they showed, and nothing is done from one that is out of date."""

    change_form_template = "staff/change_form.html"

    def shown_state(self, item: M) -> object:
        return model_to_dict(item)

    def version(self, item: M) -> str:
        return salted_hmac("page", ascii(self.shown_state(item))).hexdigest()

    def is_stale(self, request: HttpRequest, item: M) -> bool:
        return request.POST.get("version") not in (None, self.version(item))

    def show(self, request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts, "title": title}
        return render(request, template, shared | context)

    def get_object(self, request: HttpRequest, object_id: str, *args: Any) -> M | None:
        """Locked while a form is saved, so that it cannot go stale between check and save."""
        item = super().get_object(request, object_id, *args)
        if item is None or request.method != "POST" or not connection.in_atomic_block:
            return item
        list(self.model._base_manager.select_for_update(no_key=True).filter(pk=item.pk))
        return super().get_object(request, object_id, *args)

    def get_form(
        self, request: HttpRequest, obj: M | None = None, *args: Any, **kwargs: Any
    ) -> Any:
        form = super().get_form(request, obj, *args, **kwargs)
        if obj is None or not self.is_stale(request, obj):
            return form

        def refuse(_: Any) -> None:
            raise ValidationError(f"{STALE} Copy anything that you typed, and open it afresh.")

        return type(form.__name__, (form,), {"clean": refuse})

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> Any:
        if item := context["original"]:
            allowed = self.get_actions(request)
            context["version"] = request.POST.get("version") or self.version(item)
            context["buttons"] = {
                name: label for name, label in self.buttons_for(item).items() if name in allowed
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def buttons_for(self, item: M) -> dict[str, str]:
        """Labels, by the name of an action to offer on the object's own page."""
        return {}

    def response_change(self, request: HttpRequest, obj: M) -> HttpResponse:
        name = request.POST.get("do", "")
        if name not in self.buttons_for(obj) or name not in self.get_actions(request):
            return super().response_change(request, obj)
        getattr(self, name)(request, self.get_queryset(request).filter(pk=obj.pk))
        return self.response_post_save_change(request, obj)


class SingletonAdmin(GuardedAdmin[S]):
    """For a table of one row, whose list leads straight to it."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: S | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect(admin_url(self.model.load()))


class PageAdmin(GuardedAdmin[M]):
    page_template: str

    def page_context(self, request: HttpRequest, item: M) -> dict[str, Any]:
        return {}

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (item := self.get_object(request, object_id)) is None:
            raise Http404
        if request.method == "POST":
            return self._press(request, item)
        context = self.page_context(request, item)
        return self.show(
            request, self.page_template, str(item), item=item, version=self.version(item), **context
        )

    def _press(self, request: HttpRequest, item: M) -> HttpResponse:
        method: Any = getattr(self, request.POST.get("do", ""), None)
        if not (hasattr(method, "permission") and request.user.has_perm(method.permission)):
            raise PermissionDenied
        try:
            if self.is_stale(request, item):
                raise UserError(f"{STALE} This is how it stands now.")
            result = method(request, item)
        except UserError as error:
            messages.error(request, str(error))
            return redirect(request.get_full_path())
        message, shown = result if isinstance(result, tuple) else (result, item)
        self.log_change(request, item, message)
        messages.success(request, message)
        return redirect(request.get_full_path() if shown is item else admin_url(shown))


def report_action(
    page: admin.ModelAdmin[Any], request: HttpRequest, items: models.QuerySet[Any], done: str
) -> None:
    """Log a bulk action against each object, and say how many there were. Call it before acting."""
    logged = list(items[:MOST_LOGGED])
    LogEntry.objects.log_actions(request.user.pk or 0, logged, CHANGE, f"{done}.")
    if logged:
        page.message_user(request, f"{done}: {items.count():,}.", messages.SUCCESS)
    else:
        page.message_user(
            request, "Nothing was done: those had been dealt with already.", messages.WARNING
        )
