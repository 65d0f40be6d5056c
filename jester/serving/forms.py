from typing import Any

from django import forms

from jester.jokes.audience import Audience, language_name
from jester.jokes.catalogue import Catalogue
from jester.jokes.forms import JokeTextField
from jester.jokes.models import Joke, Report, Topic


class SuggestionForm(forms.ModelForm[Joke]):
    topic = forms.ModelChoiceField(Topic.objects.all(), required=False, empty_label="Not sure")

    class Meta:
        model = Joke
        fields = ["text", "topic"]
        field_classes = {"text": JokeTextField}
        labels = {"text": "Your joke"}
        widgets = {"text": forms.Textarea(attrs={"rows": 6})}


class ReportForm(forms.ModelForm[Report]):
    reason = forms.ChoiceField(
        label="What is wrong?", choices=Report.Reason.choices, widget=forms.RadioSelect
    )

    class Meta:
        model = Report
        fields = ["reason", "note"]
        labels = {"note": "More detail (optional)"}
        widgets = {"note": forms.Textarea(attrs={"rows": 3})}


class NameForm(forms.Form):
    name = forms.CharField(label="Your name, for them (optional)", max_length=40, required=False)


class ChoicesForm(forms.Form):
    """Has only the choices that this site offers."""

    adult = forms.BooleanField(label="I am an adult: include adult jokes", required=False)
    languages = forms.MultipleChoiceField(
        label="Jokes in",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose one or more."},
    )

    def __init__(self, data: Any, catalogue: Catalogue, now: Audience) -> None:
        initial = {"adult": now.adult, "languages": list(now.languages or catalogue.languages)}
        super().__init__(data, initial=initial, label_suffix="")
        self._offered = catalogue.languages
        field: Any = self.fields["languages"]
        field.choices = [(code, language_name(code)) for code in self._offered]
        if not self._offered:
            del self.fields["languages"]
        if not catalogue.allows_adult:
            del self.fields["adult"]

    def audience(self) -> Audience:
        chosen = sorted(set(self.cleaned_data.get("languages", self._offered)))
        languages = () if chosen == self._offered else tuple(chosen)
        return Audience(self.cleaned_data.get("adult", False), languages)
