import numpy as np
import pytest

from recommender.simulation import Population


@pytest.fixture(scope="session")
def people():
    """Training raters and newcomers from one simulated population, with the gauge 0 to 3."""
    population = Population(np.arange(24) % 4, seed=1)
    return population.rate(600, 0.6, [0, 1, 2, 3]), population.rate(40, 0.6, [0, 1, 2, 3])
