"""Bots that play a live world over HTTP, as people would, at a rate that does not wait for it."""

import asyncio
import json
import random
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count

REQUESTS_A_VISIT = 5  # one of which is an order
LAST_CALLS = {"observation": 40, "messages": 25, "preview": 20, "league": 10, "message": 5}
_keys = count()


def request_bytes(method: str, path: str, token: str, body: object = None, key: str = "") -> bytes:
    data = b"" if body is None else json.dumps(body).encode()
    lines = [f"{method} /api/{path} HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Bearer {token}"]
    lines += ["Content-Type: application/json", f"Content-Length: {len(data)}"]
    return "\r\n".join([*lines, *[f"Idempotency-Key: {key}"] * bool(key), "", ""]).encode() + data


class Visitors:
    """It speaks bare HTTP, since a library's client would need more of a core than the server."""

    def __init__(self, port: int, tokens: list[str], seed: int) -> None:
        self.port, self.tokens, self.random, self.idle = port, tokens, random.Random(seed), []
        self.seconds, self.statuses = defaultdict(list), Counter()  # by kind of request
        self.acknowledged, self.unanswered = [], {}  # of what changes the world
        self.seen = {}  # by token, the last state

    async def call(self, kind, method, path, token, body=None, key="", began=None):
        began = began or time.perf_counter()
        while self.idle and self.idle[-1][0].at_eof():  # the server closes those that idle for long
            self.idle.pop()[1].close()
        reader, writer = self.idle.pop() if self.idle else await self.connect()
        if key:
            self.unanswered[key] = path, token, body, key
        writer.write(request_bytes(method, path, token, body, key))
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        length = int(head.partition(b"content-length:")[2].split()[0])
        status, answer = int(head.split()[1]), json.loads(await reader.readexactly(length))
        self.idle.append((reader, writer))
        self.seconds[kind].append(time.perf_counter() - began)
        self.statuses[status] += 1
        if key and (sent := self.unanswered.pop(key)) and status < 300:
            self.acknowledged.append((*sent, answer))
        return answer if status < 300 else None

    async def connect(self):
        return await asyncio.open_connection("127.0.0.1", self.port)

    async def run(self, rate: float, seconds: float) -> None:
        """Visits come at random moments. One that starts late counts the delay as the server's."""
        due, end, visits = time.perf_counter(), time.perf_counter() + seconds, set()
        while (due := due + self.random.expovariate(rate / REQUESTS_A_VISIT)) < end:
            await asyncio.sleep(due - time.perf_counter())
            visits.add(visit := asyncio.create_task(self.visit(due)))
            visit.add_done_callback(lambda done: done.exception() or visits.discard(done))
        await asyncio.gather(*visits)

    async def visit(self, due: float) -> None:
        try:
            await self.play(self.random.choice(self.tokens), due)
        except (OSError, asyncio.IncompleteReadError):
            self.statuses["no answer"] += 1

    async def play(self, token: str, due: float) -> None:
        state = await self.call("state", "GET", "state", token, began=due)
        if not state or not state["cities"]:
            with suppress(ValueError):  # two visits at once may find the same player out
                self.tokens.remove(token)
            return
        city, pick = self.random.choice(state["cities"]), self.random.choice
        offers = await self.call("offers", "GET", "cities/{}/{}".format(*city["place"]), token)
        if not offers:
            return
        offers = offers["buildings"] + offers["units"]
        allowed = [one["order"] for one in offers if not one["refusal"]]
        later = [one["order"] for one in offers if one["can_be_planned"]] or [offers[0]["order"]]
        order = {"order": pick(allowed or later), "planned": not allowed}
        target, troops = pick(state["rivals"] or [city])["place"], city["garrison"]
        attack = {"verb": "attack", "city": city["place"], "target": target, "troops": troops}
        if troops and self.random.random() < 0.2:
            order = {"order": attack}
        await self.call("order", "POST", "orders", token, order, self.key())
        self.seen[token] = await self.call("state", "GET", "state", token)
        [kind] = self.random.choices(list(LAST_CALLS), list(LAST_CALLS.values()))
        people = [int(seat) for seat, one in state["players"].items() if one["person"]]
        if kind == "message":
            letter = {"recipient": pick(people), "text": "Shall we ally? " * 10 + self.key()}
            await self.call(kind, "POST", "messages", token, letter, self.key())
        elif kind == "preview":
            await self.call(
                kind, "POST", kind, token, {"order": attack if troops else order["order"]}
            )
        else:
            await self.call(kind, "GET", kind, token)

    async def listen(self, token: str, clocks: list | None = None) -> None:
        """As an open browser does. `clocks` gets the time at which each step was told of."""
        with suppress(OSError):
            reader, writer = await self.connect()
            writer.write(request_bytes("GET", "events", token))
            try:
                async for line in reader:
                    if clocks is not None and line.startswith(b"data:"):
                        second = json.loads(line[5:])["second"]
                        if not clocks or second != clocks[-1][0]:
                            clocks.append((second, time.perf_counter()))
            finally:
                writer.close()

    @staticmethod
    def key() -> str:
        return f"{time.time_ns()}-{next(_keys)}"
