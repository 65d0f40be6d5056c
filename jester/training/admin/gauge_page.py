"""What the gauge designer shows."""

from typing import Any

from jester.core.charts import chart
from jester.core.models import Chore
from jester.jokes import gauge_sets
from jester.jokes.models import MAX_GAUGE_SIZE, GaugeSet, Joke
from jester.training import own_gauge
from jester.training.fitting import NEW_GAUGE_RATERS
from jester.training.models import GaugeStudy, Policy
from jester.training.overlap import heat_map, overlap_warnings
from jester.training.snapshot import current
from recommender.gauge_choice import BALANCED, GAUGE_SIZE

SEARCH_RESULTS = 12
LEANS = {
    0: "Information alone",
    25: "Toward information",
    50: "Balanced",
    75: "Toward enjoyment",
    100: "Enjoyment alone",
}


def designer_context(gauge_set: GaugeSet, words: str) -> dict[str, Any]:
    """`words` are what was searched for."""
    joke_ids = gauge_set.joke_ids()
    jokes = jokes_in_order(joke_ids)
    others = Joke.objects.shown().exclude(pk__in=[*joke_ids, *gauge_set.excluded])
    snapshot = current(poll=True)
    catalogue = snapshot.catalogue
    heat, funnel = heat_map(snapshot, jokes), Chore.named("activity").result.get("gauge", {})
    serving = Policy.load().serving
    return {
        "jokes": jokes,
        "heat": heat,
        "warnings": overlap_warnings(jokes, heat),
        "words": words,
        "found": others.search(words).order_by("-divisiveness", "pk")[:SEARCH_RESULTS],
        "excluded": jokes_in_order(gauge_set.excluded),
        "funnel": funnel if funnel.get("id") == gauge_set.pk else None,
        "map_uses_it": serving is not None and serving.gauge_set_id == gauge_set.pk,
        "raters_needed": NEW_GAUGE_RATERS,
        "max_size": MAX_GAUGE_SIZE,
        "usual_size": GAUGE_SIZE,
        "leans": LEANS,
        "figures": own_gauge.figures_of(snapshot, gauge_set.live_joke_ids()),
        "active_figures": own_gauge.figures_of(
            snapshot, catalogue.gauge(catalogue.active_gauge_set_id)
        ),
        **_studies_context(gauge_set),
    }


def pins_and_exclusions(draft: GaugeSet) -> dict[str, Any]:
    pinned = [joke for joke in draft.live_joke_ids() if joke in draft.pinned]
    excluded = [joke.pk for joke in jokes_in_order(draft.excluded) if joke.pk not in pinned]
    return {"pinned": pinned, "excluded": excluded}


def still_fits(suggested: list[int], draft: GaugeSet) -> bool:
    marks = pins_and_exclusions(draft)
    return (
        Joke.objects.shown().filter(pk__in=suggested).count() == len(suggested)
        and set(suggested).isdisjoint(marks["excluded"])
        and set(suggested).issuperset(marks["pinned"])
    )


def jokes_in_order(joke_ids: list[int]) -> list[Joke]:
    jokes = Joke.objects.select_related("topic").in_bulk(joke_ids)
    return [jokes[joke_id] for joke_id in joke_ids if joke_id in jokes]


def latest_study(gauge_set: GaugeSet, kind: GaugeStudy.Kind) -> GaugeStudy | None:
    return gauge_set.studies.filter(kind=kind).order_by("-pk").first()


def _current_back_test(gauge_set: GaugeSet) -> GaugeStudy | None:
    """The latest, unless this set or the active one has changed since."""
    test, active = latest_study(gauge_set, GaugeStudy.Kind.BACK_TEST), gauge_sets.active_gauge_set()
    if test is None or test.request["jokes"] != gauge_set.live_joke_ids():
        return None
    against = active.live_joke_ids() if active else []
    return test if (test.result or {}).get("against", against) == against else None


def _studies_context(gauge_set: GaugeSet) -> dict[str, Any]:
    suggestion = latest_study(gauge_set, GaugeStudy.Kind.SUGGEST)
    test = _current_back_test(gauge_set)
    suggested = (suggestion and suggestion.result) or {"jokes": [], "nmae_by_size": []}
    errors = suggested["nmae_by_size"]
    return {
        "suggestion": suggestion,
        "lean": round(100 * (suggestion.request if suggestion else {}).get("lean", BALANCED)),
        "suggestion_fits": still_fits(suggested["jokes"], gauge_set),
        "suggested_jokes": jokes_in_order(suggested["jokes"]),
        "curve": chart(range(1, len(errors) + 1), errors, ".3f", from_zero=False),
        "back_test": test,
        "refreshing": any(study.pending for study in (suggestion, test) if study),
    }
