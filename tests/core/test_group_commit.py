from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from jester.core.errors import NotFoundError
from jester.ratings.models import Rating
from jester.ratings.visitors import WRITE, Answer, Visitor, store_answer
from tests.factories import rater_with, statements
from tests.harness.waiting import wait_for


@pytest.fixture
def store_together(transactional_db, jokes):
    """Stores each (joke, value) in a thread of its own. Their results are their statements."""
    visitor = Visitor(rater_with({}).pk)

    def store(joke_id, value):
        try:
            with statements() as run:
                store_answer(visitor, joke_id, Answer(value, reason=1))
            return run
        finally:
            connection.close()

    def store_together(*answers):
        futures = []
        with ThreadPoolExecutor(len(answers)) as threads, WRITE._leading:
            for answer in answers:
                futures.append(threads.submit(store, *answer))
                wait_for(lambda: len(WRITE._waiting) == len(futures))
        return futures

    return store_together


def stored():
    return dict(Rating.objects.values_list("joke", "value"))


def test_ratings_that_arrive_together_share_one_statement(store_together, jokes):
    answers = {joke.pk: place for place, joke in enumerate(jokes[:4])}
    futures = store_together(*answers.items())
    assert [word for future in futures for word in future.result()] == ["INSERT"]
    assert stored() == answers


def test_a_bad_one_fails_alone(store_together, jokes):
    first, bad, last = store_together((jokes[0].pk, 1), (10**6, 2), (jokes[1].pk, 3))
    assert isinstance(bad.exception(), NotFoundError)
    assert (first.exception(), last.exception()) == (None, None)
    assert stored() == {jokes[0].pk: 1, jokes[1].pk: 3}


def test_a_skip_beside_a_rating_of_the_same_joke_does_not_replace_it(store_together, jokes):
    futures = store_together((jokes[0].pk, 5), (jokes[0].pk, None))
    assert [future.exception() for future in futures] == [None, None]
    assert stored() == {jokes[0].pk: 5}
