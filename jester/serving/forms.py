from django import forms

from jester.jokes.models import Joke, Report, Topic
from jester.jokes.text import tidy


class SuggestionForm(forms.ModelForm[Joke]):
    topic = forms.ModelChoiceField(Topic.objects.all(), required=False, empty_label="Not sure")

    class Meta:
        model = Joke
        fields = ["text", "topic"]
        labels = {"text": "Your joke"}
        widgets = {"text": forms.Textarea(attrs={"rows": 6})}

    def clean_text(self) -> str:
        if text := tidy(self.cleaned_data["text"]):
            return text
        raise forms.ValidationError("Write the joke here.")


class ReportForm(forms.ModelForm[Report]):
    class Meta:
        model = Report
        fields = ["reason", "note"]
        labels = {"reason": "What is wrong?", "note": "More detail (optional)"}
        widgets = {"reason": forms.RadioSelect, "note": forms.Textarea(attrs={"rows": 3})}
