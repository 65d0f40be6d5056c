"""Estimating the covariance of residuals from sums over pairs of items."""

from __future__ import annotations

import numpy as np

from recommender.arrays import Array, gram, largest, top_eigenpairs
from recommender.eigentaste.gaussian import Gaussian
from recommender.ratings import Ratings
from recommender.storage import record
from recommender.totals import Totals

# Before any data: the spread of ratings as a share of the scale, and the shares of their variance
# that come from the rater's generosity and from their liking for the topic.
PRIOR_SPREAD = 0.25
GENEROSITY_SHARE = 0.25
TOPIC_SHARE = 0.15
MAX_TOPICS = 50

# How many ratings the prior is worth: for an item's variance, and for all its pairs together.
PSEUDO_SQUARES = 100
PSEUDO_PAIRS_PER_ITEM = 20_000

NOISE_FLOOR = 0.2  # the least share of an item's variance that is its own
ITERATIONS = 6


@record
class PairSums:
    """For every two items, over the raters who rated both: Σ weight · d · d′ and Σ weight."""

    products: Array
    counts: Array

    @classmethod
    def of(cls, ratings: Ratings, residuals: Array, rater_weights: Array) -> PairSums:
        roots = ratings.per_rating(np.sqrt(rater_weights, dtype=np.float32))
        weighted = np.multiply(residuals, roots, dtype=np.float32)
        return cls(gram(ratings.sparse(weighted)), gram(ratings.sparse(roots)))

    def __add__(self, other: PairSums) -> PairSums:
        return PairSums(self.products + other.products, self.counts + other.counts)


def prior_loadings(topics: Array) -> Array:
    """Items × (1 + topics), for unit variances. A negative topic is none."""
    names, sizes = np.unique(topics[topics >= 0], return_counts=True)
    on_topic = topics[:, None] == names[largest(sizes, MAX_TOPICS)]
    generosity = np.full(len(topics), np.sqrt(GENEROSITY_SHARE))
    return np.column_stack([generosity, np.sqrt(TOPIC_SHARE) * on_topic]).astype(np.float32)


def estimate_gaussian(sums: PairSums, topics: Array, width: float, max_rank: int) -> Gaussian:
    """Blend the pair sums with the prior, then split the result into shared tastes and noise."""
    squares, counts = sums.products.diagonal(), sums.counts.diagonal()
    pooled = Totals(squares.sum(), counts.sum()).means((PRIOR_SPREAD * width) ** 2, PSEUDO_SQUARES)
    variances = Totals(squares, counts).means(pooled, PSEUDO_SQUARES)
    spreads = np.sqrt(variances, dtype=np.float32)

    prior = prior_loadings(topics)
    if not counts.any():
        loadings = prior.astype(float) * spreads[:, None]
        return Gaussian(loadings, variances - np.square(loadings).sum(axis=1))

    # A taste shows in every pair of items at once, so a big catalogue needs less from each pair.
    pseudo_pairs = np.float32(PSEUDO_PAIRS_PER_ITEM / max(len(topics), 100))
    evidence = sums.counts + pseudo_pairs
    correlations = sums.products / spreads / spreads[:, None]
    correlations += pseudo_pairs * prior @ prior.T
    correlations /= evidence
    np.fill_diagonal(correlations, 1)
    sampling_variance = float((sums.counts / evidence / evidence).mean())

    loadings, noise = _factor(correlations, prior, sampling_variance, max_rank)
    return Gaussian(np.ascontiguousarray(loadings * spreads[:, None]), noise * variances)


def _factor(
    correlations: Array, prior: Array, sampling_variance: float, max_rank: int
) -> tuple[Array, Array]:
    """Factor analysis, keeping only what the prior or the amount of data can vouch for."""
    noise = np.full(len(correlations), 1 - GENEROSITY_SHARE - TOPIC_SHARE)
    for _ in range(ITERATIONS):
        roots = np.sqrt(noise, dtype=np.float32)[:, None]
        eigenvalues, vectors = top_eigenpairs(correlations / roots / roots.T, max_rank + 1)
        strengths = (eigenvalues - 1).clip(min=0)
        # Sampling error alone gives eigenvalues of this typical size (Wigner's semicircle), or,
        # where items far outnumber tastes, about that of the first one past the rank.
        typical = np.sqrt(sampling_variance * len(noise)) / noise.mean()
        edge = max(typical, strengths[max_rank:].sum())
        from_data = np.sqrt((strengths**2 - edge**2).clip(min=0))
        from_prior = np.square((prior / roots).T @ vectors).sum(axis=0)
        strengths = np.maximum(from_data, np.minimum(strengths, from_prior))
        kept = strengths >= min(0.05, strengths.max())
        kept[max_rank:] = False
        loadings = roots * vectors[:, kept] * np.sqrt(strengths[kept], dtype=float)
        noise = (1 - np.square(loadings).sum(axis=1)).clip(min=NOISE_FLOOR)
    return loadings, noise
