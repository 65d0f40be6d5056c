import json
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join

from jester.training.models import SET_BY_THE_SITE
from recommender import algorithms

PURPOSES = {
    "AdaptiveEigentaste": "the default, which serves the best jokes",
    "ApproSVD": "for research on updating; serves worse jokes than Popularity",
    "Eigentaste": "as published, for teaching",
    "Eigentaste5": "as published, to follow a change of mood",
    "IncrementalSVD": "for research on updating; serves worse jokes than Popularity",
    "ItemSVD": "SVD, smoothed over similar jokes",
    "Popularity": "the baseline, the same for everyone",
    "SVD": "for data with no gauge set",
    "SVDNeighbors": "for research on top-N lists; serves worse jokes than Popularity",
    "UserKNN": "the neighbour baseline",
}


def _options_help() -> str:
    rows = (
        (
            name,
            (cls.__doc__ or "").split("\n")[0],
            json.dumps({k: v for k, v in cls().options.items() if k not in SET_BY_THE_SITE}),
        )
        for name, cls in algorithms().items()
    )
    return format_html_join("", "<p><b>{}</b>: {}<br><code>{}</code></p>", rows)


class OptionsField(forms.JSONField):
    def prepare_value(self, value: Any) -> Any:
        """An empty box, where Django would show null or {}."""
        return super().prepare_value(value) if value else ""


class RecipeForm(forms.ModelForm[Any]):
    algorithm = forms.ChoiceField(
        choices=[
            (name, f"{name}: {PURPOSES.get(name, 'added by the operator')}")
            for name in algorithms()
        ]
    )
    options = OptionsField(required=False, widget=forms.Textarea(attrs={"rows": 2, "cols": 60}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "options" in self.fields:
            self.fields["options"].help_text = format_html(
                "Leave this empty for the defaults, or give only those to change."
                "<details><summary>The algorithms and their defaults</summary>{}</details>",
                _options_help(),
            )
