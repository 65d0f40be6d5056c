from importlib import import_module

from django.apps import AppConfig


class RatingsConfig(AppConfig):
    name = "jester.ratings"

    def ready(self) -> None:
        import_module("jester.ratings.personal_data")  # connects its signal
