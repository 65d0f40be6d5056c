"""Results as text."""

import io

from rich import box
from rich.console import Console
from rich.table import Table

from recommender.evaluation.comparison import Result
from recommender.evaluation.metrics import Estimate

HEADINGS = {
    "mae": "MAE",
    "nmae": "NMAE",
    "rmse": "RMSE",
    "score": "Mean rating served",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "ndcg": "nDCG",
    "coverage": "Coverage",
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
        title = f"Protocol {protocol}: top {top}, with 95% intervals over raters"
        tables.append(_table(title, [HEADINGS[name] for name in shown], rows))
    times = [
        [label, f"{result.fit_seconds:.3f}", f"{result.serve_milliseconds or 0:.3f}"]
        for label, result in results.items()
    ]
    return "\n".join([*tables, _table("Times", ["Fit (s)", "Rank one rater (ms)"], times)])


def goldberg_table(results: dict[str, Result]) -> str:
    rows = [
        [label, _cell(results[label].metrics["gauge"].get("nmae")), f"{published}"]
        for label, published in GOLDBERG.items()
    ]
    return _table("Goldberg's table: NMAE after the gauge", ["Here", "Published"], rows)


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
