"""What a visitor is told once they have rated, and never before."""

from jester.core.tags import signed
from jester.ratings.models import STEPS, Reason
from jester.ratings.visitors import Answer, Visitor
from jester.training.live import Live
from recommender import AdaptiveEigentaste, Popularity

NOTABLE_CONTRIBUTION = 0.05  # points on the scale
PLAIN_REASONS: dict[int, str] = {
    Reason.GAUGE: "Everyone starts with that one: it helps to place you.",
    Reason.EXPLORE: "A wild card: we wanted to learn more about that one.",
}


def feedback(live: Live, visitor: Visitor, joke_id: int, answer: Answer) -> dict[str, str]:
    if answer.value is None:
        return {"verdict": "Skipped.", "why": ""}
    verdict = f"Last joke: you said {signed(answer.value / STEPS)}"
    if answer.predicted is not None:
        verdict += f", we predicted {signed(answer.predicted / STEPS)}"
    if answer.reason == Reason.RECOMMENDED:
        return {
            "verdict": verdict,
            "why": _why_recommended(live, visitor.without(joke_id), joke_id),
        }
    return {"verdict": verdict, "why": PLAIN_REASONS.get(answer.reason, "")}


def _why_recommended(live: Live, visitor: Visitor, joke_id: int) -> str:
    model = live.model_for(visitor.rater_id)
    if isinstance(model.algorithm, Popularity):
        return "We picked it because it was the best-rated joke left."
    if not isinstance(model.algorithm, AdaptiveEigentaste):
        return "We picked it from the ratings of people with taste like yours."
    items, values = model.row(visitor.answers)
    if len(items) and joke_id in model.column_of:
        lifts = model.algorithm.contributions(items, values, model.column_of[joke_id])
        lifts *= (values > 0) & model.is_live.take(items)
        if lifts[best := lifts.argmax()] > NOTABLE_CONTRIBUTION:
            liked = live.catalogue.jokes[model.joke_ids[items[best]]]
            return f"We picked it because you liked “{liked.opening}”"
    return "It was our best guess among the jokes left."
