import io
import re
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.test import Client
from django.utils import timezone
from PIL import Image

from jester.core.colours import contrast
from jester.jokes.models import DailyJoke, Joke, Status
from jester.jokes.schedule import joke_of_the_day, publish_what_is_due
from jester.training.models import Policy
from jester.training.runs import train_now

pytestmark = pytest.mark.django_db


def set_up(admin, **fields):
    page = admin.get("/admin/core/branding/").url
    return admin.post(page, {"name": "Jester", **fields})


def every_joke_served(client):
    texts = set()
    while joke := client.get("/rate/").context["joke"]:
        texts.add(joke["text"])
        client.post("/rate/", {"joke": joke["id"], "action": "skip"})
    return texts


def test_the_site_carries_its_owners_name_and_a_readable_colour(jokes, admin, client):
    logo = io.BytesIO()
    Image.new("RGB", (900, 300), "teal").save(logo, "JPEG")
    logo.name, _ = "logo.jpg", logo.seek(0)
    set_up(
        admin,
        name="Tee <Hee>",
        accent="#ffff00",
        new_logo=logo,
        about="Ours.",
        privacy="Mum’s the word.",
    )
    for path in ("/", "/about/", "/rate/", "/nowhere/", "/today/"):
        page = client.get(path).text
        assert ("Tee &lt;Hee&gt;" in page, "Jester" in page, "/api/" in page) == (
            True,
            False,
            False,
        )
    assert "Mum’s the word." in client.get("/data/").text
    light, dark = re.findall("#[0-9a-f]{6}", client.get("/accent.css").text)
    assert min(contrast(light, "#fbf5ea"), contrast(dark, "#272036")) >= 4.5
    sizes = [
        Image.open(io.BytesIO(client.get(f"/{n}.png").content)).size for n in ("logo", "preview")
    ]
    assert sizes == [(240, 240), (1200, 630)]


def test_about_says_only_what_is_true(trained, client):
    assert "model-written" in client.get("/about/").text
    Joke.objects.all().set_status(Status.RETIRED)
    Joke.objects.create(text="Our own")
    Policy.change(algorithm="Popularity", adopting=True)
    training = train_now()
    Policy.change(serving=training)
    Joke.objects.create(text="Another")
    page = client.get("/about/").text
    assert not any(words in page for words in ("model-written", "Berkeley", "Each cell keeps"))


def test_only_listed_origins_may_call_the_api_or_frame_the_joke(jokes, admin, client):
    assert "with no path" in set_up(admin, frame_origins="https://a.example; script-src *").text
    set_up(admin, api_origins="https://App.example/", frame_origins="https://blog.example")
    for origin, allowed in (("https://app.example",) * 2, ("https://other.example", None)):
        for send in (client.options, client.get):
            reply = send("/api/v1/next", headers={"Origin": origin})
            assert reply.get("Access-Control-Allow-Origin") == allowed
    frame = client.get("/today/frame/")
    assert frame["Content-Security-Policy"].endswith("'self' https://blog.example")
    assert ("X-Frame-Options" in frame, "X-Frame-Options" in client.get("/today/")) == (False, True)


def test_adult_jokes_need_the_owner_and_the_visitor(admin):
    Joke.objects.create(text="Mild")
    blue = Joke.objects.create(text="Blue", adult=True)
    keen, other = Client(), Client()
    keen.post("/choices/", {"adult": "on"})
    assert keen.get(blue.get_absolute_url()).status_code == 404
    set_up(admin, allows_adult="on")
    keen.post("/choices/", {"adult": "on"})
    assert "Blue" in keen.get("/jokes/").text
    assert "noindex" in keen.get(blue.get_absolute_url()).text
    assert (every_joke_served(keen), every_joke_served(other)) == ({"Mild", "Blue"}, {"Mild"})
    set_up(admin)
    assert "Blue" not in keen.get("/jokes/").text


def test_a_visitor_chooses_among_the_sites_languages(jokes, client):
    assert "Your choices" not in client.get("/").text
    Joke.objects.create(text="Olá", language="pt-BR")
    Joke.objects.create(text="مرحبا", language="ar")
    assert "Português" in client.get("/choices/").text
    client.post("/choices/", {"languages": ["pt", "ar"]})
    assert len(client.get("/jokes/").context["page"]) == 2
    assert every_joke_served(client) == {"Olá", "مرحبا"}


@pytest.mark.parametrize("typed", ["I'm", "i’m", "cafe", "CAFÉ", "привет", '"strasse"'])
def test_search_folds_quotes_case_and_accents(curator, client, typed):
    Joke.objects.bulk_create([Joke(text="I’m at the café on “Straße”. ПРИВЕТ!"), Joke(text="No")])
    assert len(client.get("/jokes/", {"q": typed}).context["page"]) == 1
    assert curator.get("/admin/jokes/joke/", {"q": typed}).context["cl"].result_count == 1


def test_an_endless_word_finds_nothing(jokes, client):
    assert "No joke matches" in client.get("/jokes/", {"q": "a" * 60_000}).text


def test_the_joke_of_the_day_holds_for_the_day_and_staff_can_choose_it(jokes, client):
    today = timezone.now().date()
    Joke.objects.filter(pk__in=[jokes[3].pk, jokes[4].pk, jokes[5].pk]).update(merit=5)
    DailyJoke.objects.create(date=today - timedelta(1), joke=jokes[3])
    DailyJoke.objects.create(date=today + timedelta(1), joke=jokes[4])
    assert joke_of_the_day() == jokes[5]
    Joke.objects.filter(pk=jokes[9].pk).update(merit=9)
    assert client.get("/today/").context["joke"] == jokes[5]
    titles = ElementTree.fromstring(client.get("/today/feed/").content).findall("{*}entry/{*}title")
    assert [title.text for title in titles] == [str(jokes[5]), str(jokes[3])]
    Joke.objects.filter(pk=jokes[5].pk).update(adult=True)
    assert joke_of_the_day() == jokes[9]


def test_a_scheduled_joke_waits_and_is_then_news(jokes, curator, client):
    client.post("/rate/", {"joke": jokes[0].pk, "value": 1})
    form = {"text": "Later", "status": "live", "live_at_0": "2999-01-01", "live_at_1": "09:00"}
    curator.post("/admin/jokes/joke/add/", form)
    later = Joke.objects.get(text="Later")
    publish_what_is_due()
    assert client.get(later.get_absolute_url()).status_code == 404
    assert client.get("/").context["news"] is None
    Joke.objects.update(live_at=timezone.now())
    publish_what_is_due()
    assert "One joke has come since you last rated" in client.get("/").text


def test_crawlers_get_the_public_pages_alone(jokes, client):
    Joke.objects.filter(pk=jokes[0].pk).update(adult=True)
    assert "Sitemap: http://testserver/sitemap.xml" in client.get("/robots.txt").text
    assert "/sitemap-jokes.xml" in client.get("/sitemap.xml").text
    assert client.get("/sitemap-jokes.xml").text.count("<loc>") == len(jokes) - 1
    for path in ("/", "/about/", "/today/", "/jokes/", jokes[1].get_absolute_url()):
        page = client.get(f"{path}?utm=1").text
        assert f'rel="canonical" href="http://testserver{path}"' in page
        assert "noindex" not in page
    for path in ("/rate/", "/taste/", "/history/", "/data/", "/compare/", "/accounts/login/"):
        assert "noindex" in client.get(path).text
