from collections import Counter

import pytest

from jester.core.errors import UserError
from jester.jokes import gauge_sets
from jester.jokes.duplicates import near_duplicates
from jester.jokes.models import Joke
from jester.jokes.text import tidy
from jester.transfer.starter import load_starter_jokes


def test_the_starter_jokes_are_many_varied_and_different(jokes):
    assert len(jokes) >= 120
    assert len(Counter(joke.topic for joke in jokes)) == 12
    texts = {joke.pk: joke.text for joke in jokes}
    assert near_duplicates(list(texts.values()), texts) == [[pk] for pk in texts]


def test_starter_jokes_go_only_into_an_empty_catalogue(db):
    Joke.objects.create(text="Mine")
    load_starter_jokes()
    assert Joke.objects.count() == 1


def test_a_retelling_is_a_near_duplicate():
    jokes = {1: "A goose has no natural predators, only witnesses.", 2: "Moo", 3: "???"}
    retold = "The GOOSE has no natural predators... just witnesses!"
    assert near_duplicates([retold, "!!!"], jokes) == [[1], []]


def test_tidying_keeps_line_breaks():
    assert tidy(" a \r\n\r\n\r\n\x00b\rc\n") == "a\n\nb\nc"


def test_a_used_gauge_set_cannot_change(jokes):
    with pytest.raises(UserError, match="Copy it"):
        gauge_sets.set_jokes(gauge_sets.active_gauge_set(), [jokes[0].pk])


def test_an_empty_set_cannot_be_activated(jokes):
    with pytest.raises(UserError, match="at least 2"):
        gauge_sets.activate(gauge_sets.create_draft("Empty", []))
