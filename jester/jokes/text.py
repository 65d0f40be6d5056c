"""The text of jokes: tidying it, shortening it, and folding it for a search."""

import hashlib
import re
import unicodedata
from functools import lru_cache

MAX_LENGTH = 4000
# A terminal's colour codes too.
CONTROL_CHARACTERS = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\ud800-\udfff]")
BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
ACCENTS = re.compile("[\\u0300-\\u036f\\u0591-\\u05c7\\u064b-\\u065f]")  # Hebrew's and Arabic's too
PLAIN_MARKS = str.maketrans("‘’‚ʼ`´“”„«»–—‑øłđı", "''''''" + '"""""' + "---oldi")


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", CONTROL_CHARACTERS.sub("", text).replace("\xa0", " "))
    lines = "\n".join(line.rstrip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip() if any(map(_is_visible, lines)) else ""


def _is_visible(character: str) -> bool:
    return (
        unicodedata.category(character)[0] not in "MZ"
        and unicodedata.category(character) not in ("Cc", "Cf")
        and character not in BLANK_LETTERS
    )


def folded(text: str) -> str:
    """Without case, accents, or the difference between kinds of quotes and dashes."""
    plain = unicodedata.normalize("NFKD", text.translate(PLAIN_MARKS)).casefold()
    return ACCENTS.sub("", plain).translate(PLAIN_MARKS)


def key_of(text: str) -> str:
    """Names a joke by its text, on any site. The letter keeps spreadsheets from seeing a number."""
    return "j" + hashlib.sha256(text.encode()).hexdigest()[:12]


@lru_cache(maxsize=1024)
def opening(text: str, length: int = 60) -> str:
    flat = " ".join(text.split())
    return flat if len(flat) <= length else flat[:length].rsplit(" ", 1)[0].rstrip(",.;:") + "…"
