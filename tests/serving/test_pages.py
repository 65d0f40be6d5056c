import re

import pytest
from django.test import Client

from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import Joke
from jester.ratings.models import FriendLink, Rating
from jester.ratings.tally import tally
from tests.factories import rater_with


def browser_with(ratings):
    browser = Client()
    for joke_id, value in ratings.items():
        browser.post("/rate/", {"joke": joke_id, "value": value})
    return browser


def gauge_ratings(sign=1):
    return {joke: sign * (2 * n - 4) for n, joke in enumerate(active_gauge_set().joke_ids())}


def listed(client, query):
    return [joke.pk for joke in client.get(f"/jokes/?{query}").context["page"]]


def test_one_ten_does_not_top_the_list(jokes, client):
    lucky, good, divisive = (joke.pk for joke in jokes[:3])
    rater_with({lucky: 10})
    for n in range(20):
        rater_with({good: 6, divisive: 9 if n % 2 else -9})
    tally()
    assert listed(client, "sort=best")[0] == good
    assert listed(client, "sort=divisive")[0] == divisive
    assert listed(client, "sort=newest")[0] == jokes[-1].pk


def test_search_and_topics(jokes, client):
    assert listed(client, "q=WITNESSES+goose") == [
        Joke.objects.get(text__contains="only witnesses").pk
    ]
    assert len(listed(client, "topic=Puns")) == 16
    assert listed(client, "q=%25%25&page=x&sort=?") == []


def test_a_jokes_page_has_a_preview_a_histogram_and_similar_jokes(trained, jokes, client):
    tally()
    client.post("/rate/", {"joke": jokes[0].pk, "value": 1})
    reply = client.get(f"/jokes/{jokes[0].pk}/")
    assert 'property="og:description"' in reply.text
    assert reply.text.count('class="column"') == 10
    assert {joke.topic for joke in reply.context["similar"]} == {jokes[0].topic.name}


def test_history_sorts_changes_and_removes(jokes):
    one, two = jokes[0].pk, jokes[1].pk
    browser = browser_with({one: 5, two: -5})

    def shown(sort):
        return [joke.id for joke, _ in browser.get(f"/history/?sort={sort}").context["page"]]

    assert (shown("latest"), shown("best")) == ([two, one], [one, two])
    reply = browser.post("/rate/?sort=best", {"joke": two, "value": 7, "return": "history"})
    assert (reply.url, shown("best")) == ("/history/?sort=best&done=3", [two, one])
    browser.post("/rate/", {"joke": two, "action": "remove", "return": "history"})
    assert Rating.objects.get().joke_id == one


def test_taste_waits_for_the_gauge_and_is_honest_about_little_data(jokes):
    assert (
        "You have done 1 of 5"
        in browser_with(dict([gauge_ratings().popitem()])).get("/taste/").text
    )
    page = browser_with(gauge_ratings()).get("/taste/").text
    assert "Too few people" in page
    assert "first impression" in page


def test_taste_is_computed_from_the_visitors_ratings(trained, jokes):
    liked = {joke.pk: 10 for joke in jokes if joke.topic.name == "Animals"}
    reply = browser_with(gauge_ratings() | liked).get("/taste/")
    taste = reply.context["taste"]
    assert taste.liked_topics[0].name == "Animals"
    assert taste.accuracy.ours < taste.accuracy.popularity
    assert len(re.findall('class="cell', reply.text)) == 40
    assert (taste.axes["right"].label, taste.axes["left"].label) == (
        "Easily amused",
        "Hard to please",
    )
    assert taste.axes["top"].example.topic in taste.axes["top"].label
    assert "a soft spot for Animals" in reply.context["portrait"].line
    assert len(taste.cluster_favourites()) == 3


def test_a_crash_gets_a_proper_page_with_no_details(jokes, monkeypatch):
    monkeypatch.setattr("jester.serving.views.pages.current", lambda: 1 / 0)
    reply = Client(raise_request_exception=False).get("/about/")
    assert (reply.status_code, "fluffed" in reply.text) == (500, True)
    assert "ZeroDivision" not in reply.text


@pytest.mark.parametrize("has_topics", [True, False])
def test_every_page_that_asks_the_model_copes_with_a_joke_newer_than_it(trained, has_topics):
    if not has_topics:
        Joke.objects.update(topic=None)
    new = Joke.objects.create(text="Added since the training")
    browser, friend = (browser_with(gauge_ratings() | {new.pk: 5}) for _ in range(2))
    assert len(browser.get("/taste/").context["taste"].cluster_favourites()) == 3
    browser.post("/compare/")
    link = f"/compare/{FriendLink.objects.get().slug}/"
    assert friend.post(link, follow=True).context["likeness"].percent == 100
    for path in ("/", "/about/", "/history/", new.get_absolute_url()):
        assert browser.get(path).status_code == 200
