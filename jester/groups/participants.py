"""How far each of a study's participants has got: whom to pay."""

import csv
import io
from typing import NamedTuple

import numpy as np

from jester.core.integer_rows import read_integers
from jester.ratings.models import LEFT_OUT, RaterGroup, microseconds
from jester.ratings.scan import in_group, scans
from jester.training.snapshot import current

CHECKS = {True: "passed", False: "failed", None: "not taken"}


class Participant(NamedTuple):
    rater: int
    participant: str
    began: str
    finished: bool
    rated: int
    skipped: int
    seconds: int  # from consent to their last answer
    attention_check: str
    flagged: bool


def participants(group: RaterGroup) -> list[Participant]:
    members = list(group.members.order_by("pk"))
    if not members:
        return []
    study, flagged = current().study(group.pk), set()
    for part in scans(group.pk):
        flagged.update(part.rater_ids[np.isin(part.standings(), LEFT_OUT)].tolist())
    columns = read_integers(
        [
            "rater_id",
            "joke_id",
            "COALESCE(rated_at, 0)",
            "CASE WHEN value IS NULL THEN 0 ELSE 1 END",
        ],
        f"ratings_rating WHERE rater_id > %s {in_group('rater_id', group.pk)}",
        [0],
    )
    answers: dict[int, dict[int, tuple[int, int]]] = {}
    for rater, joke, time, is_rated in zip(*(column.tolist() for column in columns), strict=True):
        answers.setdefault(rater, {})[joke] = time, is_rated

    rows = []
    for member in members:
        own, began = answers.get(member.rater_id, {}), microseconds(member.joined_at)
        rated = sum(is_rated for _, is_rated in own.values())
        rows.append(
            Participant(
                rater=member.rater_id,
                participant=member.participant,
                began=f"{member.joined_at:%FT%TZ}",
                finished=not study.remaining(own),
                rated=rated,
                skipped=len(own) - rated,
                seconds=round((max([began, *(time for time, _ in own.values())]) - began) / 1e6),
                attention_check=CHECKS[member.passed_check] if study.has_check else "",
                flagged=member.rater_id in flagged,
            )
        )
    return rows


def as_csv(rows: list[Participant]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([Participant._fields, *rows])
    return text.getvalue()
