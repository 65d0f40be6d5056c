import re
from typing import Any

from django import forms

from jester.jokes.gauge_sets import MIN_SIZE
from jester.jokes.models import GaugeSet, Joke
from jester.ratings.models import Protocol, RaterGroup


class GroupForm(forms.ModelForm[RaterGroup]):
    class Meta:
        model = RaterGroup
        fields = ["name", "gauge_set", "closed", "left_out"]

    def clean_gauge_set(self) -> GaugeSet | None:
        chosen: GaugeSet | None = self.cleaned_data["gauge_set"]
        if chosen and len(chosen.live_joke_ids()) < MIN_SIZE:
            raise forms.ValidationError(f"A gauge set needs at least {MIN_SIZE} live jokes.")
        return chosen


class JokeIdsField(forms.Field):
    widget = forms.Textarea(attrs={"rows": 2, "cols": 60})

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[int]:
        typed = re.findall(r"[^\s,;]+", value or "")
        live = set(map(str, Joke.objects.shown().values_list("pk", flat=True)))
        if unknown := [each for each in typed if each not in live]:
            raise forms.ValidationError(f"No live joke has the id {', '.join(unknown[:10])}.")
        if len(set(typed)) < len(typed):
            raise forms.ValidationError("A joke is listed twice.")
        return list(map(int, typed))


class ProtocolForm(forms.ModelForm[Protocol]):
    joke_ids = JokeIdsField(
        label="Jokes", required=False, help_text="Their ids, such as 4, 17, 9. If blank, all."
    )

    class Meta:
        model = Protocol
        fields = [
            *("consent", "id_parameter", "joke_ids", "n_jokes", "order"),
            *("attention_check", "completion_code", "return_url"),
        ]

    def clean(self) -> None:
        there_are = len(self.cleaned_data.get("joke_ids", [])) or Joke.objects.shown().count()
        if self.cleaned_data.get("n_jokes", 0) > there_are:
            self.add_error("n_jokes", f"There are only {there_are} jokes to choose from.")
