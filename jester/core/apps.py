from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "jester.core"
    verbose_name = "Owner"
