"""The contract that every algorithm keeps."""

import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    NamedTuple,
    Protocol,
    Self,
    TypeVar,
    dataclass_transform,
)

import numpy as np
import pydantic

from recommender import storage
from recommender.arrays import Array, largest, largest_by_row
from recommender.features import ItemFeatures
from recommender.ids import check_same_kind
from recommender.ratings import Ratings

if TYPE_CHECKING:
    from recommender.eigentaste.classic import Eigentaste

CHUNK_SIZE = 2_000_000
BLOCK_CELLS, BLOCK_RATERS = 2**19, 512

T = TypeVar("T")


@dataclass_transform(kw_only_default=True, eq_default=False)
def algorithm(cls: type[T]) -> type[T]:
    """Turn the class's fields into checked keyword options, and make it known by name."""
    config = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)
    pydantic.dataclasses.dataclass(cls, config=config, kw_only=True, eq=False)
    storage.STORABLE[cls.__name__] = cls
    return cls


class Stage(NamedTuple):
    """One pass over the ratings. Summaries of chunks add up, so chunks can go to many workers."""

    summarise: Callable[[Ratings], Any]
    learn: Callable[[Any], None]
    share: float = 1.0  # of the raters that it needs

    def total(self, chunks: Iterable[Ratings]) -> Any:
        return reduce(operator.add, (self.summarise(self.sample(chunk)) for chunk in chunks))

    def sample(self, ratings: Ratings) -> Ratings:
        return ratings.sample(self.share, "training")


class Updatable(Protocol):
    """A model that can take in new raters and items between fits."""

    rater_ids_: Array | None
    item_ids_: Array | None

    def fold_up(self, newcomers: Ratings) -> Self: ...
    def add_items(self, ratings: Ratings) -> Self: ...


@algorithm
class Algorithm(ABC):
    """Options are fields; what `fit` learns is kept in attributes that end in an underscore.

    A subclass says how to learn (`stages`) and how to estimate one rater's ratings (`estimate`).
    """

    # False where a stage's summary is the ratings themselves, so that all must fit in memory.
    streams: ClassVar[bool] = True
    # What a visitor is told of a pick, where `explain` can name none of their ratings.
    why: ClassVar[str] = "We picked it from the ratings of people with taste like yours."

    seed: Annotated[int, pydantic.Field(ge=0, lt=2**32)] = 0

    @abstractmethod
    def stages(self) -> list[Stage]:
        """Asked again after each stage, since what it learned may call for more."""

    @abstractmethod
    def estimate(self, items: Array, values: Array) -> Array:
        """Every item's rating, unclipped, by a rater who gave `values` to the columns `items`."""

    def scores(self, items: Array, values: Array) -> Array:
        """What to rank by, highest first."""
        return self.estimate(items, values)

    def estimate_many(self, ratings: Ratings) -> Array:
        """`estimate` for each rater, as a new array. A subclass may have a quicker way."""
        return np.array([self.estimate(*row) for row in ratings.rows()], dtype=float)

    def scores_many(self, ratings: Ratings) -> Array:
        if type(self).scores is Algorithm.scores:
            return self.estimate_many(ratings)
        return np.array([self.scores(*row) for row in ratings.rows()], dtype=float)

    def __init_subclass__(cls) -> None:
        """A class that estimates in its own way must not inherit a quicker way to other values."""
        if "estimate" in vars(cls) and "estimate_many" not in vars(cls):
            cls.estimate_many = Algorithm.estimate_many  # type: ignore[method-assign]

    def explain(self, items: Array, values: Array, item: int) -> tuple[float, Array]:
        """A starting value for `item`, and what each rating adds to it to make the estimate."""
        return self.estimate(items, values)[item], np.zeros(len(items))

    def with_new_items(self, ids: Array, features: ItemFeatures) -> Self:
        """A copy with columns for these unrated items too, if it can tell anything of them.

        `features` describes its own items, followed by the new ones.
        """
        return self

    def updatable(self) -> Updatable | None:
        return None

    def taste_map(self) -> "Eigentaste | None":
        """The plane, cells and tables by which it places raters, if it has any."""
        return None

    def begin(self, ratings: Ratings) -> None:
        """Forget what was learned, and take the items and the scale from any chunk."""
        if ratings.n_items == 0:
            raise ValueError("ratings has no items")
        options = self.options
        vars(self).clear()
        vars(self).update(options)
        self.n_items_, self.item_ids_ = ratings.n_items, ratings.item_ids
        self.scale_ = ratings.scale

    def fit(self, ratings: Ratings) -> Self:
        if not isinstance(ratings, Ratings):
            raise TypeError("fit takes Ratings: see Ratings.from_frame and its like")
        return self.fit_chunks(list(ratings.chunks(CHUNK_SIZE)) if self.streams else [ratings])

    def fit_chunks(self, chunks: Sequence[Ratings]) -> Self:
        """Fit on ratings that come split by rater."""
        self.begin(chunks[0])
        done = 0
        while done < len(stages := self.stages()):
            stages[done].learn(stages[done].total(chunks))
            done += 1
        return self

    def predict(self, ratings: Ratings) -> Array:
        """Raters × items, for raters who need not have been seen. Columns are the model's."""
        ratings = self.aligned(ratings)
        predictions = np.empty((ratings.n_raters, self.n_items_))
        for first, block in self.blocks(ratings):
            predictions[first : first + block.n_raters] = self.estimate_many(block)
        return predictions.clip(*self.scale_, out=predictions)

    def recommend(self, ratings: Ratings, n: int = 10) -> list[Array]:
        """Each rater's best `n` unrated items, as ids if the model has them, else as columns."""
        return [
            ids[:length]
            for _, best, _, lengths in self.best_items(self.aligned(ratings), n)
            for ids, length in zip(self.item_ids[best], lengths.tolist(), strict=True)
        ]

    def best_items(
        self, ratings: Ratings, n: int, candidates: Array | None = None
    ) -> Iterator[tuple[int, Array, Array, Array]]:
        """For each block: its first row, the best columns, their scores, and each list's length."""
        if n < 0:
            raise ValueError(f"n must not be negative, not {n}")
        for first, block in self.blocks(ratings):
            scores = self.scores_many(block)
            scores[block.raters(), block.items] = -np.inf
            if candidates is not None:
                scores[:, np.setdiff1d(np.arange(self.n_items_), candidates)] = -np.inf
            best = largest_by_row(scores, n)
            scores = np.take_along_axis(scores, best, 1)
            yield first, best, scores, (scores > -np.inf).sum(axis=1)

    def blocks(self, ratings: Ratings) -> Iterator[tuple[int, Ratings]]:
        """So few raters at a time that memory is the same for any number."""
        size = min(max(BLOCK_CELLS // self.n_items_, 1), BLOCK_RATERS)
        for first in range(0, ratings.n_raters, size):
            yield first, ratings.rows_between(first, first + size)

    def ranking(self, items: Array, values: Array, n: int | None = None) -> Array:
        """One rater's unrated columns, best first."""
        scores = self.scores(items, values).copy()
        scores[items] = -np.inf
        unrated = self.n_items_ - len(items)
        return largest(scores, unrated if n is None else min(n, unrated))

    def aligned(self, ratings: Ratings) -> Ratings:
        """The ratings with the model's columns, or an error that says how they differ."""
        if not hasattr(self, "scale_"):
            raise ValueError(f"{self.name} is not fitted: call fit first")
        if ratings.scale != self.scale_:
            raise ValueError(f"scale is {ratings.scale}, but the model's is {self.scale_}")
        if self.item_ids_ is not None and ratings.item_ids is not None:
            check_same_kind(ratings.item_ids, self.item_ids_, "ratings")
            return ratings.over(self.item_ids_)
        if ratings.n_items != self.n_items_:
            raise ValueError(f"ratings has {ratings.n_items} items, the model {self.n_items_}")
        if ratings.item_ids is not None and ratings.item_ids.tolist() != self.item_ids.tolist():
            raise ValueError("ratings has item ids, but the model was fitted on bare columns")
        return ratings

    @property
    def item_ids(self) -> Array:
        """Of its columns. Where it was fitted on no ids, they are the columns' numbers."""
        return np.arange(self.n_items_) if self.item_ids_ is None else self.item_ids_

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.option_names()}

    @classmethod
    def option_names(cls) -> list[str]:
        return list(cls.__pydantic_fields__)  # type: ignore[attr-defined]

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(storage.dumps(self))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        model = storage.loads(Path(path).read_bytes())
        if not isinstance(model, cls):
            raise storage.UnreadableModelError(f"{path} holds no {cls.__name__}")
        return model


def algorithms() -> dict[str, type[Algorithm]]:
    """Every algorithm, by name."""
    return {
        name: cls
        for name, cls in sorted(storage.STORABLE.items())
        if issubclass(cls, Algorithm) and not inspect.isabstract(cls)
    }


def create(name: str, options: dict[str, Any], **about_the_data: Any) -> Algorithm:
    """An algorithm by name. It is given those of `about_the_data` (gauge, topics) that it takes."""
    if name not in algorithms():
        raise ValueError(f"Unknown algorithm {name!r}. Choose from {', '.join(algorithms())}.")
    cls = algorithms()[name]
    wanted = {key: value for key, value in about_the_data.items() if key in cls.option_names()}
    try:
        return cls(**wanted | options)
    except pydantic.ValidationError as error:
        faults = "; ".join(
            ": ".join([*map(str, fault["loc"][:1]), fault["msg"]]) for fault in error.errors()
        )
        raise ValueError(f"{name}: {faults}") from None
