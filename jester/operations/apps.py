from typing import Any

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate

CURATORS = "Curators"
CURATOR_PERMISSIONS = {
    "joke": "view add change delete",
    "dailyjoke": "view add change delete",
    "topic": "view add change delete",
    "gaugeset": "view add change delete activate",
    "suggestion": "view change",
    "report": "view change",
    "rater": "view change",
    "ratergroup": "view add change",
    "protocol": "view add change delete",
    "training": "view add change",
    "policy": "view change",
    "experiment": "view add change",
    "import": "view add",
    "source": "view delete",
}


class OperationsConfig(AppConfig):
    name = "jester.operations"

    def ready(self) -> None:
        # Apps get their permissions in order, so by the last one all exist.
        post_migrate.connect(create_curators, sender=list(apps.get_app_configs())[-1])


def create_curators(**_: Any) -> None:
    """Once only, so that an operator's changes to the group stand."""
    from django.contrib.auth.models import Group, Permission

    group, created = Group.objects.get_or_create(name=CURATORS)
    if created:
        codenames = [
            f"{action}_{model}"
            for model, actions in CURATOR_PERMISSIONS.items()
            for action in actions.split()
        ]
        group.permissions.set(Permission.objects.filter(codename__in=codenames))
