"""The owner's pages: the site's own look, and Django's for users, guarded against stale ones."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest

from jester.core.models import Branding, Site
from jester.core.staff import GuardedAdmin, SingletonAdmin
from jester.operations.branding_form import BrandingForm

admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(GuardedAdmin[User], auth_admin.UserAdmin[User]):
    pass


@admin.register(Group)
class GroupAdmin(GuardedAdmin[Group], auth_admin.GroupAdmin):
    pass


@admin.register(Branding)
class BrandingAdmin(SingletonAdmin[Branding]):
    form = BrandingForm

    def save_model(self, request: HttpRequest, obj: Branding, form: Any, change: bool) -> None:
        obj.save()
        Site.announce_change(catalogue=True)
