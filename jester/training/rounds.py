"""A training goes in rounds. Each summarises every share of the raters, and then learns.

One process and a chord of many take these same two steps, and differ only in where they keep
their notes. The first round copies the ratings, and the last concludes.
"""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any, Protocol

from jester.training import copying, fitting, switching
from jester.training.models import Training

COPYING = -1


class Notes(Protocol):
    def __getitem__(self, key: str, /) -> Any: ...
    def __setitem__(self, key: str, value: Any, /) -> None: ...
    def __delitem__(self, key: str, /) -> None: ...


@dataclass
class Rounds:
    training: Training
    notes: Notes
    ratings: copying.Scratch
    shares: int

    def summarise(self, round_: int, share: int) -> None:
        training, plan, ranges = self.training, self.notes["plan"], slice(share, None, self.shares)
        if round_ == COPYING:
            summary: Any = copying.copy_ratings(training, plan, ranges, self.ratings)
        else:
            draft = self.notes[f"draft {round_}"]
            training.report("Fitting", 0.5 + 0.45 * round_ / max(fitting.count_rounds(draft), 10))
            summary = fitting.summarise(training, plan, draft, round_, ranges, self.ratings)
        self.notes[f"summary {round_} {share}"] = summary

    def learn(self, round_: int) -> bool:
        """Whether another round follows."""
        used = [f"summary {round_} {share}" for share in range(self.shares)]
        summaries = (self.notes[key] for key in used)
        if round_ == COPYING:
            self.notes["census"] = census = reduce(operator.add, summaries)
            draft = fitting.make_draft(self.training, self.notes["plan"], census)
        else:
            draft = self.notes[f"draft {round_}"]
            fitting.learn(draft, round_, reduce(fitting.add_summaries, summaries))
            used.append(f"draft {round_}")
        if round_ + 1 == fitting.count_rounds(draft):
            switching.conclude(self.training, draft, self.notes["census"].held_out)
            return False
        self.notes[f"draft {round_ + 1}"] = draft
        for key in used:
            del self.notes[key]
        return True
