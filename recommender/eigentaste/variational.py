"""Item factors at any density, by variational factor analysis: one pass at a time.

A pass works out each rater's taste z from the items' factors, and then each item's factors from
the tastes of its raters. Both sums are a sparse × dense product, so nothing is items × items.
"""

from __future__ import annotations

import operator
from dataclasses import replace
from functools import reduce

import numpy as np

from recommender.arrays import Array, divide, inverses
from recommender.eigentaste.item_factors import ItemFactors, ItemPrior
from recommender.eigentaste.rater_weights import RaterWeights
from recommender.ratings import Ratings
from recommender.storage import record

BLOCK = 2048  # raters, or items, whose matrices are held at once
NOISE_PSEUDO_RATINGS = 30


@record
class TasteSums:
    """For each item, over its raters, with x = (1, z) and each rater weighted."""

    moments: Array  # Σ E[x xᵀ], packed
    products: Array  # Σ d x
    squares: Array  # Σ d²
    counts: Array
    headcounts: Array  # the same, if every rater had a full say

    def __add__(self, other: TasteSums) -> TasteSums:
        return TasteSums(
            self.moments + other.moments,
            self.products + other.products,
            self.squares + other.squares,
            self.counts + other.counts,
            self.headcounts + other.headcounts,
        )

    def rescaled(self) -> TasteSums:
        """So that an item whose raters all have little say is learned no slower for it."""
        scale = divide(self.headcounts, self.counts)
        return TasteSums(
            self.moments * scale[:, None].astype(np.float32),
            self.products * scale[:, None],
            self.squares * scale,
            self.headcounts,
            self.headcounts,
        )


def sum_tastes(residuals: Ratings, factors: ItemFactors, raters: RaterWeights) -> TasteSums:
    weights, noise = factors.weights.astype(np.float32), factors.noise[:, None].astype(np.float32)
    second = _packed_outer(weights)
    second[:, _packing(weights.shape[1]).diagonal()] += factors.variances
    second /= noise
    first = weights / noise
    size = max(BLOCK, residuals.n_items // 4)  # each block's sums cost a row for every item
    sums = (
        _sum_block(
            residuals.rows_between(row, row + size), raters.between(row, row + size), first, second
        )
        for row in range(0, max(residuals.n_raters, 1), size)
    )
    return reduce(operator.add, sums)


def _sum_block(block: Ratings, raters: RaterWeights, first: Array, second: Array) -> TasteSums:
    """With A = Σ E[w wᵀ] / D and b = Σ d E[w] / D: P = (I + A₁₁)⁻¹ and z = P (b₁ − A₁₀)."""
    size, values = first.shape[1], block.values.astype(np.float32)
    rated, given = block.sparse(np.ones_like(values)), block.sparse(values)
    steadiness = raters.steadiness[:, None].astype(np.float32)
    a, b = (rated @ second * steadiness)[:, _packing(size)], given @ first * steadiness
    covariances = inverses(a[:, 1:, 1:] + np.eye(size - 1, dtype=np.float32), least_eigenvalue=1)
    tastes = np.einsum("uij,uj->ui", covariances, b[:, 1:] - a[:, 1:, 0])

    x = np.column_stack([np.ones(len(tastes), dtype=np.float32), tastes])
    moments = _packed_outer(x)
    moments[:, size:] += covariances[:, *np.triu_indices(size - 1)]
    votes = raters.credit * raters.say
    weights = steadiness * votes[:, None].astype(np.float32)
    squares = block.per_rating(weights[:, 0]) * block.values**2
    return TasteSums(
        moments=rated.T @ (moments * weights),
        products=given.T @ (x * weights),
        squares=np.bincount(block.items, squares, block.n_items),
        counts=rated.T @ votes,
        headcounts=rated.T @ raters.credit,
    )


def update(sums: TasteSums, factors: ItemFactors, prior: ItemPrior) -> ItemFactors:
    """With B = Σ E[x xᵀ] and c = Σ d x: Q = (B / D + C⁻¹)⁻¹ and w = Q (c / D + C⁻¹ w₀)."""
    precision = np.linalg.inv(prior.covariance)
    pulls = sums.products / factors.noise[:, None] + prior.centres @ precision
    weights, variances = np.empty((2, *pulls.shape))
    errors = np.empty(len(pulls))
    for start in range(0, len(pulls), BLOCK):
        items = slice(start, start + BLOCK)
        b = sums.moments[items][:, _packing(len(precision))]
        q = inverses(b / factors.noise[items, None, None] + precision)
        w = weights[items] = np.einsum("jab,jb->ja", q, pulls[items])
        variances[items] = q.diagonal(axis1=1, axis2=2)
        fitted = np.einsum("ja,jab,jb->j", w, b, w) + np.einsum("jab,jab->j", q, b)
        errors[items] = sums.squares[items] - 2 * (w * sums.products[items]).sum(axis=1) + fitted

    errors = errors.clip(min=0)
    pooled = (errors.sum() + NOISE_PSEUDO_RATINGS * factors.noise.mean()) / (
        sums.counts.sum() + NOISE_PSEUDO_RATINGS
    )
    noise = (errors + NOISE_PSEUDO_RATINGS * pooled) / (sums.counts + NOISE_PSEUDO_RATINGS)
    return ItemFactors(weights, variances, noise)


def random_start(guess: ItemFactors, seed: int) -> ItemFactors:
    """A starting point. Loadings that all began at zero would stay there."""
    shake = np.random.default_rng(seed).normal(size=guess.weights.shape) * np.sqrt(guess.variances)
    shake[:, :2] = 0
    return replace(guess, weights=guess.weights + shake / 2)


def _packed_outer(vectors: Array) -> Array:
    """The upper triangle of each row's outer product with itself."""
    rows, columns = np.triu_indices(vectors.shape[1])
    return np.asarray(vectors.take(rows, axis=1) * vectors.take(columns, axis=1))


def _packing(size: int) -> Array:
    """Where each entry of a symmetric matrix lies in its upper triangle."""
    rows, columns = np.triu_indices(size)
    places = np.empty((size, size), dtype=int)
    places[rows, columns] = places[columns, rows] = np.arange(len(rows))
    return places
