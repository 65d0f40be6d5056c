"""Simulated visitors who go through whole visits, as cheaply as Python can send them."""

import asyncio
import json
import random
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

VISIT_LENGTH = 40
JSON = "application/json"
ID = re.compile(rb'"id": ?(\d+)')


@dataclass
class Burst:
    seconds: float
    latencies: list[float] = field(default_factory=list)  # of ratings alone
    errors: int = 0

    @property
    def per_second(self) -> float:
        return len(self.latencies) / self.seconds

    def milliseconds(self, percentile: int) -> float:
        return 1000 * float(np.percentile(self.latencies, percentile))


class Link:
    def __init__(self, streams: tuple[asyncio.StreamReader, asyncio.StreamWriter], burst: Burst):
        (self.reader, self.writer), self.burst = streams, burst

    async def send(self, line: str, headers: str = "", kind: str = JSON, body: str = "") -> bytes:
        head = (
            f"Host: localhost\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n{headers}"
        )
        self.writer.write(f"{line} HTTP/1.1\r\n{head}\r\n{body}".encode())
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = int(re.search(rb"content-length: (\d+)", head)[1])
        reply = head + await self.reader.readexactly(length)
        if not head.startswith(b"HTTP/1.1 200"):
            raise ValueError(reply)
        return reply

    async def rate(self, path: str, headers: str, kind: str, body: str) -> bytes:
        started = time.perf_counter()
        reply = await self.send(f"POST {path}", headers, kind, body)
        self.burst.latencies.append(time.perf_counter() - started)
        return reply


Visit = Callable[[Link], Awaitable[None]]


def _value() -> float:
    return random.randint(-1000, 1000) / 100


async def by_api(link: Link) -> None:
    reply = await link.send("POST /api/v1/raters")
    token = re.search(rb'"token":"(.*?)"', reply)[1].decode()
    for _ in range(VISIT_LENGTH):
        body = f'{{"joke": {int(ID.search(reply)[1])}, "value": {_value()}}}'
        reply = await link.rate("/api/v1/ratings", f"Authorization: Bearer {token}\r\n", JSON, body)


async def by_browser(link: Link) -> None:
    page = (await link.send("GET /rate/")).decode()
    cookies = dict(re.findall(r"set-cookie: *(\w+)=([^;]+)", page))
    headers = (
        f"Cookie: {'; '.join(map('='.join, cookies.items()))}\r\nAccept: application/json\r\n"
        f"Origin: http://localhost\r\nX-CSRFToken: {cookies['csrftoken']}\r\n"
    )
    joke = int(re.search(r'name="joke" value="(\d+)"', page)[1])
    screen, owner = random.getrandbits(31), "new"
    for seen in range(VISIT_LENGTH):
        fields = {"joke": joke, "value": _value(), "owner": owner, "seen": seen, "waited_ms": 0}
        body = json.dumps(fields | {"response_ms": 4000, "screen": screen, "tap": seen + 1})
        reply = await link.rate("/rate/", headers, JSON, body)
        owner = re.search(rb'"owner":"(\w+)"', reply)[1].decode()
        joke = int(ID.search(reply)[1])


def by_baseline(path: str) -> Visit:
    async def visit(link: Link) -> None:
        rater = int(ID.search(await link.send("POST /baseline/raters"))[1])
        for joke in random.sample(range(1, 101), VISIT_LENGTH):
            body = f'{{"rater": {rater}, "joke": {joke}, "value": {round(100 * _value())}}}'
            await link.rate(path, "", JSON, body)

    return visit


def burst(port: int, visit: Visit, visitors: int, seconds: float) -> Burst:
    result = Burst(seconds)

    async def keep_visiting() -> None:
        link = Link(await asyncio.open_connection("127.0.0.1", port), result)
        try:
            while True:
                try:
                    await visit(link)
                except ValueError:
                    result.errors += 1
        finally:
            link.writer.close()

    async def crowd() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(
                asyncio.gather(*(keep_visiting() for _ in range(visitors))), seconds
            )

    asyncio.run(crowd())
    time.sleep(0.3)  # for the server to finish what was cut off
    return result
