"""Simulated visitors who use the API, over real HTTP or through Django's test client."""

import http.client
import json
import random
import threading
import time

from tests.harness.waiting import wait_for


class Connection:
    def __init__(self, port):
        self.link = http.client.HTTPConnection("127.0.0.1", port, timeout=30)

    def request(self, method, path, body=None, headers=None):
        try:
            self.link.request(method, path, body, headers or {})
            response = self.link.getresponse()
            return response.status, json.loads(response.read() or "null")
        except (OSError, http.client.HTTPException) as error:
            self.link.close()
            raise OSError(error) from error


class ApiVisitor:
    def __init__(self, request, token=None):
        self._request, self.token = request, token
        if token is None:
            first = self.call("POST", "raters")
            self.token, self.next = first["token"], first["next"]

    @classmethod
    def through(cls, client, token=None):
        def request(method, path, body, headers):
            response = client.generic(method, path, body or "", "application/json", headers=headers)
            return response.status_code, json.loads(response.content or "null")

        return cls(request, token)

    @classmethod
    def at(cls, port, token=None):
        return cls(Connection(port).request, token)

    def attempt(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        return self._request(method, f"/api/v1/{path}", body and json.dumps(body), headers)

    def call(self, method, path, body=None):
        status, reply = self.attempt(method, path, body)
        if status >= 400:
            raise OSError(status, reply)
        if reply and "next" in reply:
            self.next = reply["next"]
        return reply

    def rate(self, value, joke=None):
        """Rate the joke on offer, or another, and return the joke that was on offer."""
        offered = self.next
        self.call("POST", "ratings", {"joke": joke or offered["id"], "value": value})
        return offered

    def skip(self):
        offered = self.next
        self.call("POST", "skips", {"joke": offered["id"]})
        return offered

    def finish_gauge(self, value=None):
        while self.next["reason"] == "gauge":
            self.rate(self.next["id"] % 7 - 3 if value is None else value)

    def ratings(self):
        return {item["joke"]: item["value"] for item in self.call("GET", "ratings")["items"]}

    def recommendations(self, limit=10):
        return [joke["id"] for joke in self.call("GET", f"recommendations?limit={limit}")["items"]]


class Load:
    """Visitors rating in the background, who remember every rating that was acknowledged."""

    def __init__(self, port, visitors=4, pause=0.02):
        self.port, self.pause = port, pause
        self.acknowledged, self.failures, self.seconds = {}, [], []
        self._stop = threading.Event()
        self._threads = [threading.Thread(target=self._visit, args=[n]) for n in range(visitors)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _visit(self, seed):
        chance, visitor = random.Random(seed), None
        while not self._stop.wait(self.pause):
            try:
                visitor = visitor if visitor and visitor.next else ApiVisitor.at(self.port)
                value, started = round(chance.uniform(-10, 10), 2), time.perf_counter()
                joke = visitor.rate(value)["id"]
                self.seconds.append(time.perf_counter() - started)
                self.acknowledged.setdefault(visitor.token, {})[joke] = value
            except OSError as error:
                self.failures.append(error)

    def wait_for_more(self, count=30):
        target = len(self.seconds) + count
        wait_for(lambda: len(self.seconds) >= target)

    def lost(self):
        """The acknowledged ratings that the site does not have."""
        return [
            (token, rating)
            for token, ratings in self.acknowledged.items()
            for rating in ratings.items() - ApiVisitor.at(self.port, token).ratings().items()
        ]
