from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class JokesConfig(AppConfig):
    name = "jester.jokes"

    def ready(self) -> None:
        for model in ("Joke", "Suggestion", "Topic"):
            for signal in (post_save, post_delete):
                signal.connect(_announce, sender=self.get_model(model))


def _announce(instance: Any, created: bool = False, **_: Any) -> None:
    from jester.jokes.models import Status, announce_catalogue_change

    # A visitor's suggestion changes nothing that is served.
    if not (created and getattr(instance, "status", None) == Status.SUGGESTED):
        announce_catalogue_change()
