import io
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from jester.core.jobs import no_progress
from jester.core.models import Chore
from jester.jokes.gauge_sets import active_gauge_set
from jester.operations import tasks
from jester.operations.queues import QUEUES
from jester.ratings.models import Action, Answer, Rater, Rating, Reason, microseconds
from jester.transfer.starter import simulate_raters


def simulate(n_raters, density=0.3, seed=0):
    simulate_raters(n_raters, density, no_progress, seed)


def rater_with(ratings, seconds_apart=10, **fields):
    """A rater who has just given these ratings, by joke id, at a steady pace."""
    rater = Rater.objects.create(gauge_set=active_gauge_set(), **fields)
    began = microseconds(timezone.now()) - int(len(ratings) * seconds_apart * 1e6)
    Answer.objects.bulk_create(
        Answer(
            rater=rater,
            number=place + 1,
            joke_id=joke_id,
            action=Action.RATE,
            value=round(value * 100),
            answered=1,
            time=began + int(place * seconds_apart * 1e6),
            reason=Reason.BROWSED,
        )
        for place, (joke_id, value) in enumerate(ratings.items())
    )
    return rater


@contextmanager
def statements():
    """The first word of every statement that reaches the database."""
    run = []

    def note(execute, statement, *rest):
        run.append(statement.split()[0])
        return execute(statement, *rest)

    with connection.execute_wrapper(note):
        yield run


def run_jobs(*names):
    """What a worker would do at its next tick, with no chore left resting."""
    Chore.objects.update(finished_at=None)
    for name in names or QUEUES:
        tasks.run_queue(name)


def command(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def ratings_by_text():
    """Every visible rater's ratings, in a form that does not depend on any id."""
    raters = {}
    rows = Rating.objects.filter(rater__in=Rater.objects.visible()).exclude(value=None)
    for rater, text, value in rows.values_list("rater", "joke__text", "value"):
        raters.setdefault(rater, []).append((text, value / 100))
    return sorted(map(sorted, raters.values()))
