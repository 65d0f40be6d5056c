"""Comparing and tuning, in one call each. Every fifth rater is kept for `compare` alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from recommender.algorithm import Algorithm
from recommender.evaluation.comparison import Result, evaluate
from recommender.evaluation.protocols import RATER_PROTOCOLS, Split, rater_splits, split_raters
from recommender.ids import places_of
from recommender.ratings import Ratings
from recommender.tables import table

if TYPE_CHECKING:
    import polars as pl

ERRORS = ["rmse", "mae", "nmae"]  # for the other metrics, higher is better


def compare(
    models: Iterable[Algorithm] | Mapping[str, Algorithm],
    ratings: Ratings,
    *,
    gauge_ids: Any = None,
    protocol: str = "warm",
    n: int = 10,
) -> pl.DataFrame:
    """A row for each model: each metric, and its 95% margin. The models are left unfitted."""
    named = models.items() if isinstance(models, Mapping) else [(m.name, m) for m in models]
    split, rows = _split(ratings, gauge_ids, protocol), []
    for name, model in named:
        result = _result(model, {}, gauge_ids, split, n)
        about = {"algorithm": name, "options": _changed_options(model)}
        rows.append(about | _metrics(result) | {"fit_seconds": result.fit_seconds})
    return table(rows)


def tune(
    model: Algorithm,
    grid: Mapping[str, Sequence[Any]],
    ratings: Ratings,
    *,
    gauge_ids: Any = None,
    protocol: str = "warm",
    metric: str = "rmse",
    n: int = 10,
) -> pl.DataFrame:
    """A row for each combination of options, best first, judged within the training raters."""
    split, rows = _split(split_raters(ratings)[0], gauge_ids, protocol), []
    for values in product(*grid.values()):
        options = dict(zip(grid, values, strict=True))
        metrics = _metrics(_result(model, options, gauge_ids, split, n))
        names = [name for name in metrics if not name.endswith("_margin")]
        if metric not in names:
            raise ValueError(f"metric must be one of {', '.join(names)} for this protocol")
        rows.append(options | metrics)
    return table(sorted(rows, key=lambda row: row[metric], reverse=metric not in ERRORS))


def _split(ratings: Ratings, gauge_ids: Any, protocol: str) -> Split:
    if protocol not in RATER_PROTOCOLS or (gauge_ids is None and protocol != "warm"):
        raise ValueError('protocol must be "warm" or, with gauge_ids, "gauge" or "visit"')
    ids = np.arange(ratings.n_items) if ratings.item_ids is None else ratings.item_ids
    gauge = [] if gauge_ids is None else places_of(gauge_ids, ids, "gauge_ids").tolist()
    return next(rater_splits(ratings, gauge, [protocol]))


def _result(
    model: Algorithm, changes: dict[str, Any], gauge_ids: Any, split: Split, n: int
) -> Result:
    options = model.options | changes
    if "gauge" in options and options["gauge"] is None and options["gauge_ids"] is None:
        options["gauge_ids"] = gauge_ids
    return evaluate(type(model)(**options), [split], n)


def _metrics(result: Result) -> dict[str, Any]:
    [estimates] = result.metrics.values()
    if not estimates:
        raise ValueError("No test rater fits this protocol")
    columns: dict[str, Any] = {}
    for name in sorted(estimates, key=lambda name: name != "rmse"):
        columns |= {name: estimates[name].value, f"{name}_margin": estimates[name].margin}
    columns.pop("coverage_margin", None)  # it is one figure for all raters together
    return columns


def _changed_options(model: Algorithm) -> str:
    """What tells two models of one class apart."""
    return ", ".join(
        f"{name}={value}"
        for name, value in model.options.items()
        if value != getattr(type(model), name, None)
    )
