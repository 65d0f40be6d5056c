"""What a new site starts with: our own jokes and, for the demo, simulated raters."""

from dataclasses import replace

import numpy as np

from jester.core.database import writing
from jester.core.jobs import Progress
from jester.core.models import Site
from jester.jokes.catalogue import Catalogue
from jester.jokes.models import Joke, Source
from jester.jokes.starters import starter_jokes
from jester.ratings.batches import store_raters
from jester.training.own_gauge import review_gauge_set
from jester.transfer.joke_import import FileJoke, create_jokes
from recommender.simulation import Population

DEMO_RATERS = 3000
DEMO_DENSITY = 0.3


@writing()
def load_starter_jokes() -> None:
    """Only into an empty catalogue."""
    if Joke.objects.exists():
        return
    jokes = {
        str(n): FileJoke(n, each["text"], topic=each["topic"], details={"language": "en"})
        for n, each in enumerate(starter_jokes())
    }
    create_jokes(jokes, None)
    review_gauge_set()


def simulate_raters(n_raters: int, density: float, report: Progress, seed: int = 0) -> None:
    catalogue = Catalogue.load()
    population = Population(
        np.unique(catalogue.features().topics or [], return_inverse=True)[1], seed
    )
    gauge = catalogue.columns(catalogue.gauge(catalogue.active_gauge_set_id))
    population.qualities[gauge] = population.qualities.max()  # as in a set that the site picks
    source = Source.objects.create(name="Simulated raters", kind=Source.Kind.SIMULATED, ready=True)
    for done in range(0, n_raters, DEMO_RATERS):
        report("Simulating raters", done / n_raters)
        ratings = population.rate(min(DEMO_RATERS, n_raters - done), density, gauge)
        store_raters(source, replace(ratings, item_ids=catalogue.ids))
    source.save()
    Site.note_data_change()


@writing()
def load_demo_raters(report: Progress) -> None:
    if not Source.objects.filter(kind=Source.Kind.SIMULATED).exists():
        simulate_raters(DEMO_RATERS, DEMO_DENSITY, report)
