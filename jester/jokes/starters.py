import json
from functools import cache

from django.conf import settings


@cache
def starter_jokes() -> list[dict[str, str]]:
    """The model-written jokes that a new site has, each a text and a topic."""
    return list(json.loads((settings.FIXTURES_DIR / "starter_jokes.json").read_bytes())["jokes"])
