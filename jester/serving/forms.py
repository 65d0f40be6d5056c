from django import forms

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
    class Meta:
        model = Report
        fields = ["reason", "note"]
        labels = {"reason": "What is wrong?", "note": "More detail (optional)"}
        widgets = {"reason": forms.RadioSelect, "note": forms.Textarea(attrs={"rows": 3})}
