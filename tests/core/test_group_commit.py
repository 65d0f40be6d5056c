from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from jester.ratings.events import APPEND, Event, append
from jester.ratings.models import Rating
from tests.factories import rater_with, statements
from tests.harness.waiting import wait_for


@pytest.fixture
def store_together(transactional_db, jokes):
    """Appends each (number, joke, value) in a thread of its own."""
    rater_id = rater_with({}).pk

    def store(number, joke_id, value):
        try:
            with statements() as run:
                return append(Event(rater_id, number, joke_id, 1, value, 1, 0, 1)), run
        finally:
            connection.close()

    def store_together(*answers):
        futures = []
        with ThreadPoolExecutor(len(answers)) as threads, APPEND._leading:
            for answer in answers:
                futures.append(threads.submit(store, *answer))
                wait_for(lambda: len(APPEND._waiting) == len(futures))
        return futures

    return store_together


def stored():
    return dict(Rating.objects.values_list("joke", "value"))


def test_ratings_that_arrive_together_share_one_statement(store_together, jokes):
    futures = store_together(*((n + 1, jokes[n].pk, n) for n in range(4)))
    assert [word for future in futures for word in future.result()[1]] == ["INSERT"]
    assert stored() == {jokes[n].pk: n for n in range(4)}


def test_a_bad_one_fails_alone(store_together, jokes):
    futures = store_together((1, jokes[0].pk, 1), (2, 10**6, 2), (3, jokes[1].pk, 3))
    assert [future.result()[0] for future in futures] == [True, False, True]
    assert stored() == {jokes[0].pk: 1, jokes[1].pk: 3}


def test_of_two_with_one_number_only_one_is_stored(store_together, jokes):
    futures = store_together((1, jokes[0].pk, 5), (1, jokes[1].pk, 5))
    assert sorted(future.result()[0] for future in futures) == [False, True]
    assert len(stored()) == 1
