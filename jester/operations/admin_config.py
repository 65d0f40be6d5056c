from django.contrib.admin.apps import SimpleAdminConfig


class JesterAdminConfig(SimpleAdminConfig):
    """Staff pages are discovered with the URLs, so that commands and workers start without them."""

    default_site = "jester.operations.dashboard.JesterAdminSite"
