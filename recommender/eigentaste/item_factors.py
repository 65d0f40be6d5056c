"""Each item's mean and loadings, and the prior that they share.

A residual is wⱼ · (1, z) + noise, where z is the rater's taste, N(0, I). An item's wⱼ is N(w₀ⱼ, C),
and w₀ⱼ is a regression on the item's features.
"""

from __future__ import annotations

import numpy as np

from recommender.arrays import Array
from recommender.storage import record

# Before any data, as shares of the variance of all ratings: what raters' generosity and their
# liking for a topic explain; and how far items differ in mean, and in each loading.
GENEROSITY_SHARE = 0.22
TOPIC_SHARE = 0.15
MEAN_SHARE = 0.1
LOADING_SHARE = 0.015
NOISE_SHARE = 0.6
# How many items those guesses are worth: for a feature's effect, and for C.
PSEUDO_ITEMS_PER_FEATURE = 4
PSEUDO_ITEMS = 30


@record
class ItemFactors:
    weights: Array  # w: items × (1 + rank), the mean and then the loadings
    variances: Array  # of each of those
    noise: Array  # each item's own variance

    @classmethod
    def guess(cls, on_topic: Array, rank: int, variance: float) -> ItemFactors:
        """From topics alone. Each of the commonest has a direction of taste to itself."""
        weights, topics = np.zeros((len(on_topic), 1 + rank)), on_topic[:, : rank - 1]
        weights[:, 1] = np.sqrt(GENEROSITY_SHARE * variance)
        weights[:, 2 : 2 + topics.shape[1]] = np.sqrt(TOPIC_SHARE * variance) * topics
        variances = np.tile(
            variance * np.array([MEAN_SHARE] + [LOADING_SHARE] * rank), (len(weights), 1)
        )
        return cls(weights, variances, np.full(len(weights), NOISE_SHARE * variance))

    def where(self, mask: Array, others: ItemFactors) -> ItemFactors:
        """These for the items in the mask, and the others' for the rest."""
        return ItemFactors(
            np.where(mask[:, None], self.weights, others.weights),
            np.where(mask[:, None], self.variances, others.variances),
            np.where(mask, self.noise, others.noise),
        )


@record
class ItemPrior:
    centres: Array  # w₀: items × (1 + rank)
    covariance: Array  # C

    @classmethod
    def learn(
        cls, factors: ItemFactors, rated: Array, design: Array, guess: ItemFactors
    ) -> ItemPrior:
        """Correct the guess by how the rated items have turned out."""
        known, surprises = design[rated], (factors.weights - guess.weights)[rated]
        ridge = PSEUDO_ITEMS_PER_FEATURE * np.eye(design.shape[1])
        ridge[0, 0] = 0.5  # a few items are enough to say where all of them lie
        effects = np.linalg.solve(known.T @ known + ridge, known.T @ surprises)
        surprises -= known @ effects
        unseen = factors.variances[rated].sum(axis=0) + PSEUDO_ITEMS * guess.variances[0]
        covariance = (surprises.T @ surprises + np.diag(unseen)) / (len(known) + PSEUDO_ITEMS)
        return cls(guess.weights + design @ effects, covariance)

    def factors(self, noise: float) -> ItemFactors:
        """What to believe of items that nobody has rated."""
        variances = np.tile(self.covariance.diagonal(), (len(self.centres), 1))
        return ItemFactors(self.centres, variances, np.full(len(self.centres), noise))
