"""The owner's pages: the site's own look, and Django's for users, guarded against stale ones."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from jester.core.models import Branding, Site
from jester.core.staff import GuardedAdmin, admin_url
from jester.operations.branding_form import BrandingForm

admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(GuardedAdmin[User], auth_admin.UserAdmin[User]):
    pass


@admin.register(Group)
class GroupAdmin(GuardedAdmin[Group], auth_admin.GroupAdmin):
    pass


@admin.register(Branding)
class BrandingAdmin(GuardedAdmin[Branding]):
    form = BrandingForm

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Branding | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect(admin_url(Branding.load()))

    def save_model(self, request: HttpRequest, obj: Branding, form: Any, change: bool) -> None:
        obj.save()
        Site.announce_change(catalogue=True)
