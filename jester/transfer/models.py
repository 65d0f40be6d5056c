from django.db import models

from jester.core.jobs import Job
from jester.jokes.models import Source


class Import(Job):
    """One piece of work on a file. Only one runs at a time, from the admin or the command line."""

    class Action(models.TextChoices):
        PREVIEW = "preview"
        STORE = "store", "Import"
        UNDO = "undo"

    class Holds(models.TextChoices):
        JOKES = "jokes"
        RATINGS = "ratings"

    name = models.CharField("file", max_length=200)
    holds = models.CharField(max_length=10, choices=Holds, default=Holds.RATINGS)
    action = models.CharField(max_length=10, choices=Action, default=Action.STORE)
    options = models.JSONField(default=dict)
    upload = models.BinaryField(null=True)  # in the database, as the worker may be elsewhere
    undoes = models.ForeignKey(Source, null=True, on_delete=models.SET_NULL)
    preview = models.JSONField(default=dict)  # its first rows, and what each column was taken for
    sample = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{self.get_action_display()} of {self.name}"
