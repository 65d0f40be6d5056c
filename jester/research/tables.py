"""Results as text."""

import io

from rich import box
from rich.console import Console
from rich.table import Table

from recommender.evaluation.comparison import Result
from recommender.evaluation.metrics import Estimate
from recommender.evaluation.sarwar import SHARES

HEADINGS = {
    "mae": "MAE",
    "nmae": "NMAE",
    "rmse": "RMSE",
    "score": "Mean rating served",
    "after_gauge": "After the gauge",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "ndcg": "nDCG",
    "coverage": "Coverage",
}
TITLES = {
    "whole": "every joke of a visit, the gauge included, with 95% intervals over raters",
    "young": "every joke on a site that starts with no ratings, with 95% intervals over draws",
}
# The gauge protocol's NMAE, as Goldberg published it.
GOLDBERG = {
    "Popularity": 0.203,
    "UserKNN:neighbors=1": 0.237,
    "UserKNN:neighbors=80": 0.187,
    "Eigentaste": 0.187,
}


def results_tables(results: dict[str, Result], top: int) -> str:
    tables = []
    for protocol in next(iter(results.values())).metrics:
        metrics = {label: result.metrics[protocol] for label, result in results.items()}
        shown = [name for name in HEADINGS if name in next(iter(metrics.values()))]
        if not shown:
            tables.append(f"Protocol {protocol}: no test rater fits it.\n")
            continue
        rows = [[label, *(_cell(row[name]) for name in shown)] for label, row in metrics.items()]
        about = TITLES.get(protocol, f"top {top}, with 95% intervals over raters")
        title = f"Protocol {protocol}: {about}"
        tables.append(_table(title, [HEADINGS[name] for name in shown], rows))
    times = [
        [label, f"{result.fit_seconds:.3f}", f"{result.serve_milliseconds or 0:.3f}"]
        for label, result in results.items()
        if result.fit_seconds is not None
    ]
    if times:
        tables.append(_table("Times", ["Fit (s)", "Rank one rater (ms)"], times))
    return "\n".join(tables)


def goldberg_table(results: dict[str, Result]) -> str:
    rows = [
        [label, _cell(results[label].metrics["gauge"].get("nmae")), f"{published}"]
        for label, published in GOLDBERG.items()
    ]
    return _table("Goldberg's table: NMAE after the gauge", ["Here", "Published"], rows)


def sarwar_table(errors: dict[str, list[float]]) -> str:
    rows = [[label, *(f"{each:.4f}" for each in row)] for label, row in errors.items()]
    headings = [f"{share:.0%}" for share in SHARES]
    return _table("Sarwar's experiment: MAE, by the share of ratings trained on", headings, rows)


def _cell(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    return f"{estimate.value:.4f}" + ("" if estimate.margin is None else f" ±{estimate.margin:.4f}")


def _table(title: str, headings: list[str], rows: list[list[str]]) -> str:
    table, text = Table("Algorithm", *headings, box=box.SIMPLE_HEAD, show_edge=False), io.StringIO()
    for row in rows:
        table.add_row(*row)
    Console(file=text, width=250, markup=False, highlight=False).print(table)
    return f"{title}\n{text.getvalue()}"


def what_few_can_show(n_raters: int, folds: int) -> str:
    return (
        f"These are {n_raters} raters, tested in {folds} folds. So few can show a large gap, such "
        "as between a personal model and popularity,\nbut seldom rank two good models: take no "
        "difference as real unless it is larger than the ± beside each figure."
    )
