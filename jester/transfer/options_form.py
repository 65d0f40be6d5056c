"""The command line's options, in plain words."""

import re
from dataclasses import asdict
from typing import Any

from django import forms

from jester.core.errors import UserError
from jester.jokes.models import Source
from jester.transfer.models import Import
from jester.transfer.reading.options import JOKE_ROLES, RATING_ROLES, SITE, Options

ONLY_FOR = {"split": "jokes", **dict.fromkeys(["scale", "layout", "case", "jokes"], "ratings")}
UNSAID = ("", "Work it out, or ask")


def _jokes_files() -> list[tuple[str, str]]:
    files = Source.objects.filter(kind=Source.Kind.JOKES).values_list("pk", "name")
    return [UNSAID, *((str(pk), f"{name} #{pk}") for pk, name in files), (SITE, "This site")]


class OptionsForm(forms.Form):
    holds = forms.ChoiceField(label="It holds", choices=Import.Holds.choices)
    header = forms.IntegerField(
        label="Header row", min_value=0, help_text="Its number, or 0 for none."
    )
    split = forms.ChoiceField(
        label="In plain text, a joke is",
        choices=[UNSAID, ("paragraphs", "A paragraph"), ("lines", "A line")],
    )
    scale = forms.RegexField(
        r"^-?\d+(\.\d+)? +-?\d+(\.\d+)?$",
        label="Scale",
        help_text="Its lowest and highest rating, such as 1 5.",
    )
    layout = forms.ChoiceField(
        label="Layout",
        choices=[
            UNSAID,
            ("rows", "A rating in each row"),
            ("matrix", "A rater in each row"),
            ("jester", "Jester’s matrix"),
        ],
    )
    jokes = forms.ChoiceField(label="Joke ids are those of", choices=_jokes_files)
    case = forms.ChoiceField(
        label="Raters Ann and ann are",
        choices=[UNSAID, ("ignore", "One person"), ("keep", "Two people")],
    )
    part = forms.CharField(label="Sheet, or file in the zip")
    encoding = forms.CharField(
        label="Encoding", help_text="Such as windows-1252, if it is not UTF-8."
    )
    skip_bad_rows = forms.BooleanField(label="Skip the rows that have problems")

    def __init__(self, job: Import, data: Any = None) -> None:
        scale = " ".join(f"{end:g}" for end in job.options.get("scale") or [])
        super().__init__(data, initial=job.options | {"scale": scale, "holds": job.holds})
        self.job = job
        self.roles = JOKE_ROLES if job.holds == Import.Holds.JOKES else RATING_ROLES
        self.fields = {
            name: field
            for name, field in self.fields.items()
            if ONLY_FOR.get(name, job.holds) == job.holds
        }
        for field in self.fields.values():
            field.required = False

    def changes(self) -> dict[str, Any]:
        """For the job. The columns count as stated only once one has been changed."""
        if not self.is_valid():
            raise UserError(
                " ".join(f"{self[name].label}: {faults[0]}" for name, faults in self.errors.items())
            )
        given, holds = self.cleaned_data, self.cleaned_data["holds"] or self.job.holds
        if holds != self.job.holds:
            return {"holds": holds, "options": {name: given[name] for name in ("part", "encoding")}}
        shown, chosen = self.job.preview.get("roles", []), self.data.getlist("role")  # type: ignore[attr-defined]
        roles = chosen + shown[len(chosen) :]
        columns = self.job.options.get("columns", "") if roles == shown else ",".join(roles)
        scale = [float(end) for end in given.get("scale", "").split()] or None
        return {
            "options": asdict(Options.from_values(given | {"scale": scale, "columns": columns}))
        }


def in_plain_words(message: str) -> str:
    """A message that names options, as it reads beside this form."""
    labels = {name: f"“{field.label}”" for name, field in OptionsForm.base_fields.items()}
    labels["columns"] = "the menus above the columns"
    message = re.sub(r" \(such as --[^)]*\)", "", message)
    return re.sub(
        r"--([a-z-]+)", lambda flag: labels.get(flag[1].replace("-", "_"), flag[0]), message
    )
