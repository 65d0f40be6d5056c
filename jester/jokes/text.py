"""The text of jokes: tidying it, and telling when two are the same."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

MAX_LENGTH = 4000
NEAR_DUPLICATE = 0.6  # the share of their words that two jokes have in common
# A terminal's colour codes too.
CONTROL_CHARACTERS = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\ud800-\udfff]")
BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
ACCENTS = re.compile("[\\u0300-\\u036f\\u0591-\\u05c7\\u064b-\\u065f]")  # Hebrew's and Arabic's too
PLAIN_MARKS = str.maketrans("‘’‚ʼ`´“”„«»–—‑øłđı", "''''''" + '"""""' + "---oldi")
COMMON_WORDS = frozenset(
    {"a", "an", "and", "did", "do", "i", "in", "is", "it", "my", "of", "the", "to", "was", "you"}
)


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


def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold())) - COMMON_WORDS


class DuplicateFinder:
    def __init__(self, jokes: Iterable[tuple[int, str]]) -> None:
        self._jokes = {joke_id: words_of(text) for joke_id, text in jokes}
        self._with_word: dict[str, list[int]] = {}
        for joke_id, words in self._jokes.items():
            for word in words:
                self._with_word.setdefault(word, []).append(joke_id)

    def near(self, text: str) -> list[int]:
        """The jokes that share most of their words with this text."""
        words = words_of(text)
        # A joke that lacks all of the rarer half cannot share enough of the whole.
        rarest = sorted((self._with_word.get(word, []) for word in words), key=len)
        candidates = {joke_id for ids in rarest[: len(words) // 2 + 1] for joke_id in ids}
        return sorted(
            joke_id
            for joke_id in candidates
            if len(words & self._jokes[joke_id])
            >= NEAR_DUPLICATE * len(words | self._jokes[joke_id])
        )
