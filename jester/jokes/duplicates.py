"""Telling when two jokes are much the same."""

import re
from collections.abc import Mapping, Sequence

NEAR_DUPLICATE = 0.6  # the share of their words that two jokes have in common
COMMON_WORDS = frozenset(
    {"a", "an", "and", "did", "do", "i", "in", "is", "it", "my", "of", "the", "to", "was", "you"}
)


def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold())) - COMMON_WORDS


def near_duplicates(texts: Sequence[str], jokes: Mapping[int, str]) -> list[list[int]]:
    """For each text, the keys of the jokes that share most of their words with it."""
    wanted = list(map(words_of, texts))
    any_wanted = frozenset[str]().union(*wanted)
    candidates = {
        key: words
        for key, text in sorted(jokes.items())
        if (words := words_of(text)) and len(words & any_wanted) >= NEAR_DUPLICATE * len(words)
    }
    return [[key for key, words in candidates.items() if _are_alike(own, words)] for own in wanted]


def _are_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) >= NEAR_DUPLICATE * len(one | other)
