"""Joining a group, and deleting one."""

import re

from django.utils import timezone

from jester.core.database import writing
from jester.core.errors import ConflictError, ForbiddenError, NotFoundError, UserError
from jester.core.models import Site
from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import GaugeSet, Joke
from jester.ratings.models import Member, Protocol, Rater, RaterGroup, Token
from jester.ratings.personal_data import note_erasure
from jester.ratings.visitors import Visitor, create_rater, digest_of

PARTICIPANT_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@+-]{0,99}")
RATERS_DELETED_PER_STEP = 500


def check_participant_id(group: RaterGroup, participant: str) -> None:
    if participant and not PARTICIPANT_ID.fullmatch(participant):
        raise UserError(
            "The participant's id is not usable. It has up to 100 letters, digits and _ . @ + -, "
            "and starts with a letter or digit."
        )
    if not participant and group.is_study and group.protocol.id_parameter:
        raise UserError("This study needs a participant's id. Use the link that you were given.")


def check_may_join(group: RaterGroup, participant: str = "") -> None:
    check_participant_id(group, participant)
    if group.closed:
        raise ForbiddenError("This group is closed.")
    if participant and group.members.filter(participant=participant).exists():
        raise ConflictError(
            "That id has already begun. Carry on in the browser where it began: "
            "an id alone does not open anyone's answers."
        )


@writing()
def join_as_oneself(group: RaterGroup, token: str, user_id: int | None, known: Visitor) -> None:
    """Whoever has rated before keeps their ratings, and is given what they lack of the gauge."""
    group = _admitting(group)
    rater_id = known.rater_id or create_rater(group.gauge_set_id, token, user_id).rater_id
    Rater.objects.filter(pk=rater_id or 0).update(gauge_set=group.gauge_set_id)
    group.members.get_or_create(
        rater_id=rater_id or 0, defaults={"was_new": not known.answered_jokes}
    )


@writing()
def join_afresh(
    group: RaterGroup, token: str, participant: str = "", id_parameter: str = ""
) -> Visitor:
    group = _admitting(group, participant)
    has_gauge = not group.is_study or group.protocol.order == Protocol.Order.RECOMMENDED
    rater = Rater.objects.create(
        gauge_set_id=group.gauge_set_id if has_gauge else None,
        study=group if group.is_study else None,
    )
    Token.objects.create(digest=digest_of(token), rater=rater)
    group.members.create(
        rater=rater, was_new=True, participant=participant, id_parameter=id_parameter
    )
    return Visitor(rater.pk, rater.gauge_set_id, rater.study_id)


def _admitting(group: RaterGroup, participant: str = "") -> RaterGroup:
    """The group as it is now, locked. Its first member fixes the jokes that all will be given."""
    locked = RaterGroup.objects.select_for_update().filter(pk=group.pk).first()
    if locked is None:
        raise NotFoundError("That group has just been deleted.")
    check_may_join(locked, participant)
    if not locked.members.exists():
        locked.gauge_set = locked.gauge_set or active_gauge_set()
        locked.save(update_fields=["gauge_set"])
        unused = GaugeSet.objects.filter(pk=locked.gauge_set_id or 0, activated_at=None)
        unused.update(activated_at=timezone.now())
        if locked.is_study and not locked.protocol.joke_ids:
            everything = Joke.objects.shown().order_by("pk").values_list("pk", flat=True)
            Protocol.objects.filter(group=locked).update(joke_ids=list(everything))
        Site.announce_change(catalogue=True)
    return locked


def latest_group(visitor: Visitor) -> RaterGroup | None:
    groups = RaterGroup.objects.filter(members__rater=visitor.rater_id or 0)
    return groups.order_by("-members__joined_at").first() if visitor.rater_id else None


def raters_of_this_group_alone(group: RaterGroup) -> list[int]:
    """Those who first came by it, and have neither an account nor another group."""
    elsewhere = Member.objects.exclude(group=group).values("rater")
    members = group.members.filter(was_new=True, rater__user=None).exclude(rater__in=elsewhere)
    return list(members.values_list("rater", flat=True))


@writing()
def delete_group(group: RaterGroup) -> None:
    ids = raters_of_this_group_alone(group)
    for start in range(0, len(ids), RATERS_DELETED_PER_STEP):
        Rater.objects.filter(pk__in=ids[start : start + RATERS_DELETED_PER_STEP]).delete()
    group.delete()
    note_erasure()
    Site.announce_change()
