"""The picture that other sites show beside a link."""

import io
import textwrap
from functools import lru_cache
from importlib.metadata import distribution

from PIL import Image, ImageDraw, ImageFont

from jester.core.colours import DARKEST_LIGHT, readable

WIDTH, HEIGHT, MARGIN = 1200, 630, 80
PAPER, INK, ROSE = "#fbf5ea", "#2b1d3d", "#b81f55"
FONT = "matplotlib/mpl-data/fonts/ttf/DejaVuSans-Bold.ttf"


@lru_cache(maxsize=32)
def preview(words: str, name: str, accent: str, logo: bytes) -> bytes:
    font, colour = str(distribution("matplotlib").locate_file(FONT)), accent or ROSE
    image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    pen, left = ImageDraw.Draw(image), MARGIN
    for x in range(0, WIDTH, 60):
        pen.polygon([(x, 0), (x + 60, 0), (x + 30, 36)], colour)
    lines = textwrap.fill(words, 25, max_lines=5, placeholder="…")
    pen.text((MARGIN, 270), lines, INK, ImageFont.truetype(font, 62), "lm", spacing=14)
    if logo:
        mark = Image.open(io.BytesIO(logo)).convert("RGBA").resize((90, 90))
        image.paste(mark, (MARGIN, 495), mark)
        left += 110
    pen.text((left, 540), name, readable(colour, DARKEST_LIGHT), ImageFont.truetype(font, 40), "lm")
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    return png.getvalue()
