import json
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from jester.core.errors import UserError
from jester.core.jobs import State
from jester.jokes import gauge_sets
from jester.jokes.models import Joke, Status
from jester.ratings.models import Rater, Rating
from jester.ratings.personal_data import erase
from jester.ratings.scan import trusted_ratings
from jester.training import copying, schedule, switching
from jester.training.bundle import Bundle
from jester.training.models import Policy, StoredModel, Training
from jester.training.runs import train_now
from jester.training.snapshot import SNAPSHOT, current
from recommender import AdaptiveEigentaste, Popularity, algorithms
from recommender.eigentaste.adaptive import taste_model
from tests.factories import command, rater_with, run_jobs, simulate
from tests.harness.api import ApiVisitor

pytestmark = pytest.mark.django_db(transaction=True)


def serving():
    served = current(poll=True).served
    return served and served.training_id


def age(**span):
    Training.objects.update(
        started_at=timezone.now() - timedelta(**span),
        finished_at=timezone.now() - timedelta(**span),
    )


@pytest.mark.parametrize("raters", ["none", "one", "identical", "a constant gauge column"])
def test_thin_data_never_crashes_it(visitor, raters):
    gauge, random = gauge_sets.active_gauge_set().joke_ids(), np.random.default_rng(0)
    for _ in range({"none": 0, "one": 1}.get(raters, 30)):
        values = range(4) if raters == "identical" else random.uniform(-9, 9, 4)
        rater_with(dict(zip(gauge, [3.3, *values], strict=True)))
    assert "now serving" in command("train")
    visitor.finish_gauge()
    assert visitor.next["reason"] != "gauge"


def test_the_sites_model_is_the_librarys(trained):
    catalogue = current().catalogue
    ratings = trusted_ratings(catalogue.ids)
    gauge = catalogue.columns(catalogue.gauge(catalogue.active_gauge_set_id))
    kept = ratings.take(~copying.is_held_out(trained, ratings.rater_ids))
    expected = taste_model(gauge, catalogue.features()).fit(kept).predict(ratings)
    assert kept.n_raters == 360
    np.testing.assert_allclose(current().bundle.model.predict(ratings), expected, atol=1e-6)
    assert trained.scores["model"]["high"] < trained.scores["popularity"]["low"]


@pytest.mark.parametrize("algorithm", algorithms())
def test_any_algorithm_can_serve(visitor, curator, client, algorithm):
    simulate(120)
    form = {"algorithm": algorithm, "options": '{"seed": 2}', "retrain_minutes": 5}
    curator.post(
        f"/admin/training/policy/{Policy.load().pk}/change/", form | {"explore_percent": 0}
    )
    run_jobs()
    assert current().bundle.model.name == algorithm
    assert current().bundle.model.seed == 2
    visitor.finish_gauge()
    assert "recommended" in {visitor.rate(1)["reason"] for _ in range(6)}
    client.cookies["jester_visitor"] = visitor.token
    assert "You on the map" in client.get("/taste/").text
    assert "Lookup table" in curator.get(f"/admin/training/training/{serving()}/change/").text


def test_a_wrong_option_is_named_on_the_settings_page(curator):
    form = {
        "algorithm": "SVD",
        "options": '{"rnak": 2}',
        "retrain_minutes": 5,
        "explore_percent": 0,
    }
    assert "rnak" in curator.post(f"/admin/training/policy/{Policy.load().pk}/change/", form).text
    assert Policy.load().algorithm == "AdaptiveEigentaste"


def test_a_failed_run_leaves_the_old_model_and_says_why(trained, monkeypatch):
    monkeypatch.setattr(AdaptiveEigentaste, "estimate", lambda *_: np.full(3, np.nan))
    with pytest.raises(UserError):
        train_now()
    failed = Training.objects.latest("pk")
    assert (failed.state, serving()) == (State.FAILED, trained.pk)
    assert "not numbers" in failed.message


def test_it_retrains_on_schedule_only_when_there_is_something_new(trained, jokes):
    age(hours=1)
    assert not schedule.training_is_due()
    Rating.objects.filter(rater=rater_with({jokes[0].pk: 1})).update(rated_at=trained.cutoff + 1)
    assert schedule.training_is_due()
    age(minutes=1)
    assert not schedule.training_is_due()
    simulate(5)
    assert schedule.training_is_due()
    Policy.change(retrain_minutes=0)
    assert not schedule.training_is_due()


def test_a_clearly_worse_model_is_held_back_until_staff_insist(trained, curator):
    Policy.change(algorithm="Popularity")
    worse = train_now()
    page = f"/admin/training/training/{worse.pk}/change/"
    assert serving() == trained.pk
    assert "higher than that of the model then serving" in curator.get(page).text
    settings = "/admin/training/policy/1/change/"
    assert "The settings name Popularity, which is not serving" in curator.get(settings).text
    train_now()  # so that it is no longer the newest
    assert "Staff served it anyway" in curator.post(page, {"do": "serve"}, follow=True).text
    assert (serving(), Policy.load().pinned) == (worse.pk, False)
    assert "served anyway by staff" in curator.get(settings).text
    assert train_now().pk == serving()


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        ("Eigentaste5", {"window": 5_000_000}),
        ("ItemSVD", {"neighbors": 10_000}),
        ("Eigentaste", {"components": 5}),
    ],
)
def test_ruinous_options_are_refused(curator, algorithm, options):
    form = {
        "algorithm": algorithm,
        "options": json.dumps(options),
        "retrain_minutes": 5,
        "explore_percent": 0,
    }
    page = curator.post(f"/admin/training/policy/{Policy.load().pk}/change/", form)
    assert next(iter(options)) in page.context["adminform"].errors["options"][0]


def test_a_model_that_is_too_slow_is_not_switched_in(trained, monkeypatch):
    Policy.change(algorithm="Popularity")
    monkeypatch.setattr(
        Popularity, "scores", lambda model, *_: model.means_ + 0 * sum(range(5_000_000))
    )
    with pytest.raises(UserError, match="too slow"):
        train_now()
    assert serving() == trained.pk


def test_a_rollback_stays_and_survives_pruning_until_released(trained):
    train_now()
    switching.serve(trained)
    for _ in range(7):
        assert "rolled back" in train_now().message
    assert serving() == trained.pk
    assert StoredModel.objects.count() <= switching.KEPT_MODELS + 2
    switching.release_rollback()
    released = schedule.request_training()
    run_jobs()
    assert serving() == released.pk


def test_with_a_corrupt_model_the_last_good_one_serves_and_it_retrains(trained, client):
    damaged = train_now()
    StoredModel.objects.filter(pk=damaged.pk).update(data=b"PK rubbish")
    SNAPSHOT.forget()
    assert serving() == trained.pk
    assert client.get("/health/").json()["checks"]["model"] is False
    age(minutes=1)
    run_jobs()
    assert serving() == damaged.pk + 1


def test_models_forget_a_deleted_rater_within_a_week_despite_a_rollback_and_no_schedule(jokes):
    simulate(50)
    Policy.change(algorithm="UserKNN", retrain_minutes=0)
    first, _, gone = train_now(), train_now(), Rater.objects.earliest("pk").pk
    switching.serve(first)
    erase(gone)
    age(days=6)
    run_jobs()
    assert gone in Bundle.load(serving()).model.ratings_.rater_ids
    age(days=6.9)
    run_jobs()
    assert [stored.pk for stored in StoredModel.objects.all()] == [serving()]
    assert gone not in Bundle.load(serving()).model.ratings_.rater_ids


def test_what_changes_during_a_training_does_not_break_it(trained, jokes, visitor):
    def interfere(step, share):
        if step == "Fitting" and Joke.objects.filter(pk=jokes[-1].pk).live().exists():
            erase(Rater.objects.earliest("pk").pk)
            Joke.objects.filter(pk=jokes[-1].pk).set_status(Status.RETIRED)
            rater_with({jokes[0].pk: 1})

    training = train_now(interfere)
    assert (serving(), training.n_ratings) == (training.pk, trained.n_ratings)
    assert jokes[-1].pk not in visitor.recommendations(1000)


def test_activating_a_set_that_nobody_has_completed_is_safe(trained, client):
    old, halfway, veteran = (
        gauge_sets.active_gauge_set(),
        *(ApiVisitor.through(client) for _ in "ab"),
    )
    halfway.rate(1)
    veteran.finish_gauge()
    fresh = [Joke.objects.create(text=f"Fresh {n}").pk for n in range(3)]
    new = gauge_sets.create_draft("New", fresh)
    gauge_sets.activate(new)
    assert train_now().gauge_set == old

    newcomer = ApiVisitor.through(client)
    assert [newcomer.rate(1)["id"] for _ in range(3)] == fresh
    assert "gauge" not in (newcomer.next["reason"], veteran.call("GET", "next")["next"]["reason"])
    assert [halfway.rate(1)["id"] for _ in range(4)] == old.joke_ids()[1:]
    simulate(120)
    assert train_now().gauge_set == new


def test_an_svd_model_takes_in_new_raters_and_jokes_between_trainings(jokes):
    simulate(200)
    Policy.change(algorithm="SVD", options={"rank": 3})
    training = train_now()
    new = Joke.objects.create(text="Fresh")
    for n in range(30):
        ratings = {jokes[0].pk: n % 9, jokes[1].pk: -2, new.pk: n % 5}
        rater = rater_with(ratings, seconds_apart=0, created_at=timezone.now() - timedelta(hours=1))
    run_jobs()
    model = Bundle.load(serving()).model
    assert serving() == training.pk
    assert model.item_ids_[-1] == new.pk
    assert rater.pk - 1 in model.rater_ids_ or rater.pk in model.rater_ids_
    assert current().model.forecast({jokes[0].pk: 100}, new.pk).value is not None
