"""A study's protocol, as a process holds it in memory."""

from collections.abc import Collection
from typing import NamedTuple

from jester.jokes.catalogue import Catalogue
from jester.ratings.models import Protocol

Order = Protocol.Order


class Study(NamedTuple):
    order: str
    n_jokes: int
    pool: list[int]  # the jokes that it may show
    has_check: bool

    @classmethod
    def of(cls, protocol: Protocol, catalogue: Catalogue) -> "Study":
        same_for_all = protocol.order in (Order.FIXED, Order.SHUFFLED)
        listed = protocol.joke_ids[: protocol.n_jokes] if same_for_all else protocol.joke_ids
        shown = set(catalogue.live_ids)
        pool = [joke_id for joke_id in listed if joke_id in shown]
        return cls(protocol.order, protocol.n_jokes, pool, protocol.attention_check)

    def remaining(self, answered: Collection[int]) -> list[int]:
        """The jokes that may come next. There are none for someone who has finished."""
        if len(answered) >= self.n_jokes:
            return []
        return [joke_id for joke_id in self.pool if joke_id not in answered]

    def length(self, answered: Collection[int]) -> int:
        """Under `n_jokes` if too many of its jokes have been retired."""
        return min(self.n_jokes, len(answered) + len(self.remaining(answered)))
