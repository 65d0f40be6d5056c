"""The JSON API."""

from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from ninja import Body, NinjaAPI, Path, Query
from ninja.errors import AuthenticationError, ValidationError
from ninja.parser import Parser
from ninja.security import HttpBearer
from pydantic import BaseModel

from jester.core import limits
from jester.core.error_pages import refusal
from jester.core.errors import ForbiddenError, UserError
from jester.ratings import membership, visitors
from jester.ratings.events import hundredths
from jester.ratings.models import Action, RaterGroup
from jester.ratings.personal_data import erase
from jester.ratings.visitors import Visitor
from jester.serving import answering, choosing
from jester.serving.answer_rules import AnswerRequest
from jester.serving.api_schemas import (
    Completion,
    Joining,
    Jokes,
    NewRater,
    Next,
    Problem,
    Rating,
    Ratings,
    Skip,
)
from jester.serving.choosing import Offer
from jester.serving.completion import completion
from jester.serving.replies import reply
from jester.training.snapshot import current

ALONE = Joining(group=None, participant=None)


class RaterToken(HttpBearer):
    def __call__(self, request: HttpRequest) -> Visitor | None:
        # Ninja's own would first gather up every header.
        scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        return self.authenticate(request, token) if scheme.lower() == "bearer" else None

    def authenticate(self, request: HttpRequest, token: str) -> Visitor | None:
        return visitors.find_by_token(token)


class RaterRequest(HttpRequest):
    auth: Visitor


class JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        """Some clients send a form with no fields when they have nothing to send."""
        is_empty_form = request.content_type == "multipart/form-data" and not request.POST
        return {} if is_empty_form else super().parse_body(request)


api = NinjaAPI(
    parser=JsonParser(),
    title="Jester",
    version="1",
    auth=RaterToken(),
    docs_url=None,
    urls_namespace="api",
)


@api.exception_handler(AuthenticationError)
def unknown_token(request: HttpRequest, error: Any) -> HttpResponse:
    response = refusal(
        request, 401, "The token is missing or unknown. POST /api/v1/raters for one."
    )
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: Any) -> HttpResponse:
    faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors)
    return refusal(request, 422, "; ".join(faults))


def statuses(success: type[BaseModel] | None, status: int = 200) -> dict[Any, Any]:
    return {status: success, frozenset({400, 401, 403, 404, 409, 413, 422, 429, 503}): Problem}


def reply_with(offer: Offer | None, **fields: Any) -> HttpResponse:
    return reply(**fields, next=offer and offer.joke.public() | {"reason": offer.reason.label})


def answer(request: RaterRequest, asked: AnswerRequest) -> HttpResponse:
    limits.RATINGS.spend(request)
    snapshot = answering.snapshot_knowing(asked.joke_id)
    return reply_with(answering.answer(snapshot, request.auth, asked).next)


@api.post("/ratings", response=statuses(Next))
def rate(request: RaterRequest, rating: Rating) -> HttpResponse:
    """Rate a joke, or change its rating, and get the next one. Safe to repeat."""
    return answer(request, AnswerRequest(Action.RATE, rating.joke, hundredths(rating.value)))


@api.post("/raters", auth=None, response=statuses(NewRater))
def create_rater(request: HttpRequest, joining: Body[Joining] = ALONE) -> HttpResponse:
    """Start as a new rater, perhaps in a group, and get a token and the first joke."""
    limits.NEW_RATERS.spend(request)
    token = visitors.new_token()
    if joining.group:
        group = RaterGroup.with_code(joining.group)
        visitor = membership.join_afresh(group, token, joining.participant or "")
    elif joining.participant:
        raise UserError("participant: It needs a group.")
    else:
        visitor = visitors.create_rater(current().catalogue.active_gauge_set_id, token)
    snapshot = current(poll=bool(joining.group))
    return reply_with(choosing.standing_offer(snapshot, visitor), token=token)


@api.get("/next", response=statuses(Next))
def next_joke(request: RaterRequest) -> HttpResponse:
    """Get the joke to rate next. Asking changes nothing."""
    return reply_with(choosing.standing_offer(current(), request.auth))


@api.get("/ratings", response=statuses(Ratings))
def list_ratings(request: RaterRequest) -> HttpResponse:
    """List your ratings, oldest first."""
    return reply(items=[{"joke": joke, "value": n} for joke, n in request.auth.ratings.items()])


@api.delete("/ratings/{int:joke}", response=statuses(Next))
def delete_rating(request: RaterRequest, joke: Path[int]) -> HttpResponse:
    """Remove your rating or skip of a joke, so that it may be served again. Safe to repeat."""
    if joke not in request.auth.answers:
        return next_joke(request)
    return answer(request, AnswerRequest(Action.REMOVE, joke))


@api.post("/skips", response=statuses(Next))
def skip(request: RaterRequest, skip: Skip) -> HttpResponse:
    """Skip a joke for good, and get the next one. A rating of it is left as it is."""
    return answer(request, AnswerRequest(Action.SKIP, skip.joke))


@api.post("/undo", response=statuses(Next))
def undo(request: RaterRequest) -> HttpResponse:
    """Take back your latest rating or skip, and get that joke again. A change is changed back."""
    asked = answering.undo_of_the_latest(request.auth)
    return answer(request, asked) if asked else next_joke(request)


@api.get("/recommendations", response=statuses(Jokes))
def recommend(
    request: RaterRequest, limit: Annotated[int, Query(ge=1, le=1000)] = 10
) -> HttpResponse:
    """List the jokes that you should like best, of those you have neither rated nor skipped."""
    if request.auth.study_id:
        raise ForbiddenError("A study's participants are given no recommendations.")
    jokes = choosing.recommendations(current(), request.auth, limit)
    return reply(items=[joke.public() for joke in jokes])


@api.get("/completion", response=statuses(Completion))
def complete(request: RaterRequest) -> HttpResponse:
    """Get a study's completion code and onward address, once you have finished it."""
    return reply(**completion(request.auth)._asdict())


@api.delete("/raters/me", response=statuses(None, 204))
def delete_rater(request: RaterRequest) -> HttpResponse:
    """Delete yourself and all your ratings."""
    erase(request.auth.rater_id)
    return HttpResponse(status=204)
