"""What a participant is given at the end of a study, and not before."""

from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from jester.core.errors import ForbiddenError, NotFoundError
from jester.ratings.models import Member
from jester.ratings.visitors import Visitor
from jester.training.snapshot import current


class Completion(NamedTuple):
    code: str | None
    url: str | None


def is_under_way(visitor: Visitor) -> bool:
    return bool(visitor.study_id and current().study(visitor.study_id).remaining(visitor.answers))


def completion(visitor: Visitor) -> Completion:
    if not visitor.study_id:
        raise NotFoundError("You are in no study.")
    if is_under_way(visitor):
        raise ForbiddenError("You have not finished the study yet.")
    member = Member.objects.select_related("group__protocol").get(rater=visitor.rater_id or 0)
    protocol = member.group.protocol
    url = protocol.return_url and _with_id(protocol.return_url, member)
    return Completion(protocol.completion_code or None, url or None)


def _with_id(url: str, member: Member) -> str:
    if "{id}" in url or not member.participant:
        return url.replace("{id}", quote(member.participant, safe=""))
    name = member.id_parameter or member.group.protocol.id_parameter or "participant"
    parts = urlsplit(url)
    query = "&".join(filter(None, [parts.query, urlencode({name: member.participant})]))
    return parts._replace(query=query).geturl()
