"""The papers' plots, as one self-contained HTML page."""

import io
from collections.abc import Callable
from html import escape

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from recommender import SVD, Algorithm, Eigentaste, Ratings, UserKNN
from recommender.evaluation.metrics import Errors
from recommender.evaluation.protocols import Task, split_raters, warm_task

PLOTTED_RATERS = 2000
NEIGHBOR_COUNTS = (1, 2, 5, 10, 20, 40, 80, 160, 320)
RANKS = (1, 2, 3, 5, 8, 12, 20, 30, 50)
DRIFT_RANK = 5
DRIFT_STEPS = 20


class Plots:
    def __init__(self, ratings: Ratings, gauge: list[int] | None) -> None:
        self.train, test = split_raters(ratings)
        self.eigentaste = Eigentaste(gauge=gauge).fit(self.train)
        task = warm_task(test, gauge or [])
        raters = np.random.default_rng(0).permutation(np.flatnonzero(task.hidden.counts))
        self.task: Task = task.take(raters[:PLOTTED_RATERS])

    def _nmae(self, model: Algorithm) -> float:
        errors = Errors.of(model.fit(self.train), self.task).absolute
        return float(errors.mean() / self.train.width) if len(errors) else np.nan

    def scree(self, axes: Axes) -> None:
        eigenvalues = self.eigentaste.plane_.eigenvalues
        shares = eigenvalues / (eigenvalues.sum() or 1)
        axes.plot(np.arange(1, len(shares) + 1), shares, "o-")
        axes.set(title="Scree curve", xlabel="Component", ylabel="Share of the gauge's variance")

    def eigenplane(self, axes: Axes) -> None:
        across, up = self.eigentaste.crowd_.sample.T
        axes.scatter(across, up, s=2, alpha=0.4, rasterized=True)
        for low, high in self.eigentaste.cells_.boxes():
            axes.add_patch(Rectangle(low, *(high - low), fill=False, linewidth=0.6))
        axes.set(title="Eigenplane and its cells", xlabel="Component 1", ylabel="Component 2")

    def neighbors(self, axes: Axes) -> None:
        gauge = self.eigentaste.gauge_.tolist()
        errors = [self._nmae(UserKNN(gauge=gauge, neighbors=count)) for count in NEIGHBOR_COUNTS]
        axes.semilogx(NEIGHBOR_COUNTS, errors, "o-")
        axes.set(title="Error against neighbours (UserKNN)", xlabel="Neighbours", ylabel="NMAE")

    def ranks(self, axes: Axes) -> None:
        axes.plot(RANKS, [self._nmae(SVD(rank=rank)) for rank in RANKS], "o-")
        axes.set(title="Error against rank (SVD)", xlabel="Rank", ylabel="NMAE")

    def drift(self, axes: Axes) -> None:
        order = np.random.default_rng(0).permutation(self.train.n_raters)[:PLOTTED_RATERS]
        blocks = [self.train.take(rows) for rows in np.array_split(order, DRIFT_STEPS)]
        sizes = np.cumsum([block.n_raters for block in blocks])[1:]
        fresh = [
            SVD(rank=DRIFT_RANK).fit(self.train.take(order[:size])).factors_.right for size in sizes
        ]
        methods = {"Folding-in": SVD.fold_in, "Folding-up": SVD.fold_up, "Update": SVD.update}
        for label, add in methods.items():
            model, drifts = SVD(rank=DRIFT_RANK, fold_limit=0.25).fit(blocks[0]), []
            for block, target in zip(blocks[1:], fresh, strict=True):
                right = add(model, block).factors_.right
                drifts.append(np.linalg.norm(target - right @ (right.T @ target)))
            axes.plot(sizes, drifts, "o-", label=label)
        axes.legend()
        axes.set(title="Drift as raters arrive", xlabel="Raters", ylabel="Distance from a fresh V")


def html_report(ratings: Ratings, gauge: list[int] | None, table: str) -> str:
    plots = Plots(ratings, gauge)
    drawings = [plots.scree, plots.eigenplane, plots.neighbors, plots.ranks, plots.drift]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Evaluation</title>'
        f"<h1>Evaluation</h1><pre>{escape(table)}</pre>{''.join(map(_svg, drawings))}</html>"
    )


def _svg(draw: Callable[[Axes], None]) -> str:
    figure, file = Figure(figsize=(6, 4.2), layout="constrained"), io.StringIO()
    draw(figure.subplots())
    figure.savefig(file, format="svg", dpi=150)
    return file.getvalue()[file.getvalue().index("<svg") :]
