"""The API's schemas. Those of its replies only describe it: replies are written directly."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from jester.ratings.models import SCALE

JokeId = Annotated[int, Field(strict=True, ge=1, lt=2**31)]


class Joke(BaseModel):
    id: int
    text: str
    source_id: str | None = Field(description="Its id in the file it came from")


class NextJoke(Joke):
    reason: Literal["gauge", "recommended", "explore", "assigned"]


class Next(BaseModel):
    next: NextJoke | None = Field(description="Null when the jokes have run out")


class NewRater(Next):
    token: str = Field(description="Send it as `Authorization: Bearer TOKEN`. It is shown once.")


class Joining(BaseModel):
    model_config = ConfigDict(extra="forbid")

    group: str | None = Field(None, pattern=r"^[A-Za-z0-9 ]{1,20}$", description="A group's code")
    participant: str | None = Field(None, description="Your own id for them, once in each group")


class Completion(BaseModel):
    code: str | None
    url: str | None = Field(description="Where the participant goes next")


class Skip(BaseModel):
    model_config = ConfigDict(extra="forbid")

    joke: JokeId


class Rating(Skip):
    value: float = Field(strict=True, ge=SCALE[0], le=SCALE[1], description="Kept to 0.01")


class Ratings(BaseModel):
    items: list[Rating]


class Jokes(BaseModel):
    items: list[Joke]


class Problem(BaseModel):
    detail: str
