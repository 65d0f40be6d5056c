"""Django's own pages for users and their groups, with the guard against stale ones."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User

from jester.core.staff import GuardedAdmin

admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(GuardedAdmin[User], auth_admin.UserAdmin[User]):
    pass


@admin.register(Group)
class GroupAdmin(GuardedAdmin[Group], auth_admin.GroupAdmin):
    pass
