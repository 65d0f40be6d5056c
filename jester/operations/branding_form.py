import io
import re
from typing import Any

from django import forms
from PIL import Image, ImageOps

from jester.core.models import Branding

LOGO_SIZE = 240
MOST_PIXELS = 25_000_000
ORIGIN = re.compile(r"https?://[a-z0-9.-]+(:\d+)?")


class OriginsField(forms.CharField):
    def to_python(self, value: Any) -> str:
        origins = [each.rstrip("/") for each in (value or "").lower().replace(",", " ").split()]
        if wrong := [each for each in origins if not ORIGIN.fullmatch(each)]:
            raise forms.ValidationError(
                f"Write {wrong[0]} as https://blog.example is, with no path."
            )
        return "\n".join(origins)


class BrandingForm(forms.ModelForm[Branding]):
    new_logo = forms.ImageField(required=False, help_text="PNG, JPEG, GIF or WebP. Square is best.")
    remove_logo = forms.BooleanField(required=False)

    class Meta:
        model = Branding
        fields = [
            *("name", "tagline", "new_logo", "remove_logo", "accent", "about", "privacy"),
            *("allows_adult", "api_origins", "frame_origins"),
        ]
        field_classes = dict.fromkeys(["api_origins", "frame_origins"], OriginsField)
        widgets = {name: forms.Textarea(attrs={"rows": 3}) for name in field_classes}

    def clean_new_logo(self) -> bytes | None:
        """Drawn afresh as a PNG, so that nothing else in the file is ever served."""
        if not (file := self.cleaned_data["new_logo"]):
            return None
        try:
            image = Image.open(file, formats=["PNG", "JPEG", "GIF", "WEBP"])
            if image.width * image.height > MOST_PIXELS:
                raise forms.ValidationError("A logo has at most 25 million pixels.")
            upright = ImageOps.exif_transpose(image).convert("RGBA")
        except OSError:
            raise forms.ValidationError("That is not a whole PNG, JPEG, GIF or WebP.") from None
        png = io.BytesIO()
        ImageOps.pad(upright, (LOGO_SIZE, LOGO_SIZE)).quantize().save(png, "PNG")
        return png.getvalue()

    def save(self, commit: bool = True) -> Branding:
        if self.cleaned_data["new_logo"] or self.cleaned_data["remove_logo"]:
            self.instance.logo = self.cleaned_data["new_logo"] or b""
        return super().save(commit)
