"""Telling when two jokes are much the same."""

import re
from collections.abc import Iterable

NEAR_DUPLICATE = 0.6  # the share of their words that two jokes have in common
COMMON_WORDS = frozenset(
    {"a", "an", "and", "did", "do", "i", "in", "is", "it", "my", "of", "the", "to", "was", "you"}
)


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
