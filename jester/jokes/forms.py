from typing import Any

from django import forms

from jester.jokes.text import tidy


class JokeTextField(forms.CharField):
    """Checks the text as it will be stored, which is also how an import will check it."""

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")
