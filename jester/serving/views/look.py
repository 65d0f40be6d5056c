"""The owner's logo and colour, and the picture that goes with a link."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from jester.core.branding import BRANDING
from jester.core.colours import DARKEST_LIGHT, LIGHTEST_DARK, readable
from jester.serving.preview import preview

CACHED = {"Cache-Control": "public, max-age=86400"}
USUAL_TAGLINE = "Jokes that learn what makes you laugh"


@require_safe
def logo(request: HttpRequest) -> HttpResponse:
    if not (png := BRANDING.get().logo):
        raise Http404
    return HttpResponse(bytes(png), "image/png", headers=CACHED)


@require_safe
def accent(request: HttpRequest) -> HttpResponse:
    if not (colour := BRANDING.get().accent):
        raise Http404
    light, dark = (
        f":root {{ --rose: {readable(colour, paper)}; }}"
        for paper in (DARKEST_LIGHT, LIGHTEST_DARK)
    )
    css = f"{light}\n@media (prefers-color-scheme: dark) {{ {dark} }}\n"
    return HttpResponse(css, "text/css", headers=CACHED)


@require_safe
def site_picture(request: HttpRequest) -> HttpResponse:
    return picture_reply(BRANDING.get().tagline or USUAL_TAGLINE)


def picture_reply(words: str) -> HttpResponse:
    site = BRANDING.get()
    png = preview(words, site.name, site.accent, bytes(site.logo))
    return HttpResponse(png, "image/png", headers=CACHED)
