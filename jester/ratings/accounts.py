"""How a browser's ratings join an account."""

from typing import NamedTuple

from django.contrib.auth.models import User

from jester.core.database import writing
from jester.core.models import Site
from jester.ratings.events import events_of
from jester.ratings.models import Answer, Comparison, FriendLink, Member, Rater, Token
from jester.ratings.visitors import Visitor, find_by_id


class Merged(NamedTuple):
    added: int
    kept: int  # jokes that both had rated, where the account's own rating stands


@writing()
def add_to_account(rater_id: int, user: User) -> Merged:
    """Move an anonymous rater's answers and links into the account, and forget their cookie."""
    # Locked, so that a rating in flight lands before this or not at all.
    anonymous = Rater.objects.select_for_update().filter(pk=rater_id, user=None).first()
    own = Rater.objects.select_for_update().filter(user=user).first()
    if anonymous is None:
        return Merged(0, 0)
    theirs = find_by_id(rater_id) or Visitor()
    if own is None:
        Token.objects.filter(rater=anonymous).delete()
        Rater.objects.filter(pk=rater_id).update(user=user)
        return Merged(len(theirs.ratings), 0)

    ours = find_by_id(own.pk) or Visitor()
    rated = theirs.ratings.keys() - ours.ratings.keys()
    wanted = rated | theirs.answers.keys() - ours.answers.keys()
    moved = [event for event in events_of(rater_id) if event.joke_id in wanted]
    numbers = {event.number: n for n, event in enumerate(moved, len(ours.answered_jokes) + 1)}
    renumbered = (
        event._replace(
            rater_id=own.pk, number=numbers[event.number], undoes=numbers.get(event.undoes or 0)
        )
        for event in moved
    )
    Answer.objects.bulk_create(Answer(**event._asdict()) for event in renumbered)
    FriendLink.objects.filter(rater=anonymous).update(rater=own)
    compared = Comparison.objects.filter(friend=own).values("link")
    Comparison.objects.filter(friend=anonymous).exclude(link__in=compared).update(friend=own)
    Comparison.objects.filter(friend=own, link__rater=own).delete()
    _move_memberships(anonymous, own)
    anonymous.delete()
    Site.note_data_change()
    return Merged(len(rated), len(theirs.ratings) - len(rated))


def _move_memberships(anonymous: Rater, own: Rater) -> None:
    theirs = Member.objects.filter(rater=anonymous)
    if theirs.exclude(group__in=own.memberships.values("group")).update(rater=own, was_new=False):
        Rater.objects.filter(pk=own.pk).update(gauge_set=anonymous.gauge_set_id)
