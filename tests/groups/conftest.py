import pytest
from django.test import Client

from jester.ratings.models import Protocol, RaterGroup

JSON = "application/json"


@pytest.fixture
def group(jokes):
    return RaterGroup.objects.create(name="Tuesday <b>class</b>")


@pytest.fixture
def study(jokes):
    def study(**fields):
        group = RaterGroup.objects.create(name="A study")
        usual = {"consent": "May we?", "n_jokes": 4, "completion_code": "C0FFEE"}
        Protocol.objects.create(group=group, **usual | fields)
        return group

    return study


class Member:
    """Someone in a group, through the API."""

    def __init__(self, group, **fields):
        reply = Client().post("/api/v1/raters", {"group": group.code, **fields}, JSON).json()
        self.client = Client(headers={"Authorization": f"Bearer {reply['token']}"})
        self.next = reply["next"]

    def post(self, path, **fields):
        return self.client.post(f"/api/v1/{path}", fields, JSON)

    def rate(self, values):
        """Gives the jokes that were served."""
        served = []
        for value in values:
            served.append(self.next["id"])
            value = value(served[-1]) if callable(value) else value
            self.next = self.post("ratings", joke=served[-1], value=float(value)).json()["next"]
        return served
