from django.apps import AppConfig
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from recommender.custom import load_class


class TrainingConfig(AppConfig):
    name = "jester.training"

    def ready(self) -> None:
        """Code comes only from the operator's setting, and never from the admin."""
        for address in settings.ALGORITHMS:
            try:
                load_class(address)
            except ValueError as error:
                raise ImproperlyConfigured(f"JESTER_ALGORITHMS: {error}") from None
