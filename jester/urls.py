from django.contrib import admin
from django.urls import path

from jester.groups.urls import urlpatterns as group_urls
from jester.operations import first_admin, health, metrics
from jester.serving.urls import urlpatterns as serving_urls

admin.autodiscover()

urlpatterns = [
    *serving_urls,
    *group_urls,
    path("admin/", admin.site.urls),
    path("welcome/<key>/", first_admin.welcome, name="welcome"),
    path("health/", health.health),
    path("metrics", metrics.metrics),
]

handler400 = "jester.core.error_pages.bad_request"
handler403 = "jester.core.error_pages.forbidden"
handler404 = "jester.core.error_pages.not_found"
handler500 = "jester.core.error_pages.server_error"
