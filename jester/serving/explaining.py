"""What a visitor is told once they have rated, and never before."""

from jester.core.tags import signed
from jester.ratings.models import STEPS, Reason
from jester.ratings.visitors import Answer, Visitor
from jester.training.snapshot import Snapshot

PLAIN_REASONS: dict[int, str] = {
    Reason.GAUGE: "Everyone starts with that one: it helps to place you.",
    Reason.EXPLORE: "A wild card: we wanted to learn more about that one.",
}


def feedback(
    snapshot: Snapshot, visitor: Visitor, answer: Answer, because_of: int | None
) -> dict[str, str]:
    if answer.value is None:
        return {"verdict": "Skipped.", "why": ""}
    verdict = f"Last joke: you said {signed(answer.value / STEPS)}"
    if answer.predicted is not None:
        verdict += f", we predicted {signed(answer.predicted / STEPS)}"
    if answer.reason != Reason.RECOMMENDED:
        return {"verdict": verdict, "why": PLAIN_REASONS.get(answer.reason, "")}
    if because_of:
        liked = snapshot.catalogue.jokes[because_of]
        return {"verdict": verdict, "why": f"We picked it because you liked “{liked.opening}”"}
    return {"verdict": verdict, "why": snapshot.model_for(visitor.rater_id).algorithm.why}
