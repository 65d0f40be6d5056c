from jester.ratings.models.answers import (
    CERTAIN,
    SCALE,
    SERVED,
    STEPS,
    Action,
    Answer,
    Rating,
    Reason,
    microseconds,
    moment_of,
)
from jester.ratings.models.groups import Member, Protocol, RaterGroup
from jester.ratings.models.raters import LEFT_OUT, Comparison, FriendLink, Rater, Standing, Token

__all__ = [
    "CERTAIN",
    "LEFT_OUT",
    "SCALE",
    "SERVED",
    "STEPS",
    "Action",
    "Answer",
    "Comparison",
    "FriendLink",
    "Member",
    "Protocol",
    "Rater",
    "RaterGroup",
    "Rating",
    "Reason",
    "Standing",
    "Token",
    "microseconds",
    "moment_of",
]
