"""A live world under load, for docs/results/server.md. It needs the extra `server`.

    python benchmarks/live_world.py load [--rate 290] [--minutes 10]
    python benchmarks/live_world.py most [--rate 400] [--minutes 0.5]
    python benchmarks/live_world.py kills [--kills 50]

`most` raises the rate by 50 until a target is missed. `load` and `kills` exit with 1 if one is.
Each begins with a copy of one world of 4,100 seats, which is made once and kept in `--out`.
"""

import argparse
import asyncio
import gc
import json
import random
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from measures.visitors import Visitors

SEATS, BOTS, AGE_STEPS, LISTENERS = 4100, 100, 600, 400
RULES = {"game.wonder": None}  # or diplomats would end the game within two hours
MOST_SECONDS, MOST_LATE_SECONDS, MOST_GROWTH = 0.25, 1.0, 0.1


def make_world(folder: Path) -> None:
    """People join, and bots play their seats for a while, so that they have cities and armies."""
    from fiefdom.server.founding import WorldTerms
    from fiefdom.server.live.seats import SeatHolder
    from fiefdom.server.serving import ServerOptions, open_site, snapshot

    options = ServerOptions("dominion", RULES, WorldTerms(SEATS, BOTS, seed=0), bots=["diplomat"])
    with open_site(folder, options) as site:
        game, tokens = site.game, []
        with site.database.writing():
            for seat in range(BOTS, SEATS):
                account = site.accounts.create(f"person {seat}", "")
                game.join(SeatHolder(f"person {seat}", account, game.bots.agents[0]))
                site.accounts.set_seat(account, seat)
                tokens.append(site.accounts.issue(account, "load"))
            for _ in range(AGE_STEPS):
                game.play_round()
            for seat in range(BOTS, SEATS):
                game.seats.assign(seat, agent=None)
        asyncio.run(snapshot(site))
        print(f"{sum(one.cities for one in game.world.standings()):,} cities", flush=True)
    (folder / "tokens.json").write_text(json.dumps(tokens))


@contextmanager
def serving(folder: Path, speed: float = 1):
    words = "serve", "--data", folder, "--port", 0, "--speed", speed
    command = [sys.executable, "-m", "fiefdom", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield (
                psutil.Process(server.pid),
                int(re.search(r":(\d+)$", server.stdout.readline())[1]),
            )
        finally:
            server.kill()


async def load(server: psutil.Process, visitors: Visitors, rate: float, seconds: float) -> bool:
    clocks, memory, cpu = [], [], sum(server.cpu_times()[:2])

    async def watch_memory() -> None:
        while True:
            memory.append(server.memory_info().rss / 2**20)
            await asyncio.sleep(1)

    first, *others = visitors.tokens[:LISTENERS]
    beside = [visitors.listen(first, clocks), *map(visitors.listen, others), watch_memory()]
    tasks, began = [*map(asyncio.create_task, beside)], time.perf_counter()
    await visitors.run(rate, seconds)
    took = time.perf_counter() - began
    for task in tasks:
        task.cancel()
    times = np.concatenate([*visitors.seconds.values()])
    offsets = np.array([at - second for second, at in clocks[1:]])  # the speed is 1
    late, thirds = offsets - offsets.min(), [np.median(one) for one in np.array_split(memory, 3)]
    print(f"{len(times):,} answers, {len(times) / took:.0f} a second: {dict(visitors.statuses)}")
    for kind, some in [("all", times), *sorted(visitors.seconds.items())]:
        middle, slow, most = 1000 * np.percentile(some, [50, 99, 100])
        print(f"  {kind}: {len(some):,}; median {middle:.1f} ms, 99% {slow:.0f}, most {most:.0f}")
    print(f"  {len(late)} steps, at most {1000 * late.max():.0f} ms later than the promptest")
    print(f"  memory by thirds: {np.round(thirds)} MB, and at most {max(memory):.0f}")
    print(
        f"  the server used {(sum(server.cpu_times()[:2]) - cpu) / took:.0%} of a core", flush=True
    )
    failed = any(status not in (200, 201, 202, 404, 409) for status in visitors.statuses)
    prompt = np.percentile(times, 99) <= MOST_SECONDS and late.max() <= MOST_LATE_SECONDS
    return bool(prompt and not failed and thirds[2] <= (1 + MOST_GROWTH) * thirds[0])


async def check(before: Visitors, now: Visitors, tally: Counter) -> None:
    """What a killed server acknowledged or showed is there, and a retry acts once."""
    for token, old in reversed(before.seen.items()):
        new = await now.call("check", "GET", "state", token)
        tally["lost"] += new["clock"]["second"] < old["clock"]["second"]
        if new["clock"]["second"] == old["clock"]["second"]:
            tally["positions compared"] += 1
            tally["lost"] += any(new[key] != old[key] for key in ("cities", "armies", "reports"))
    for path, token, body, key, answer in before.acknowledged:
        tally[f"{path} acknowledged"] += 1
        if path == "orders":
            found = await now.call("check", "GET", f"orders/{key}", token)
            tally["lost"] += not found or found["order"] != answer["order"]
        else:
            tally["lost"] += await copies(now, token, body) == 0
    for path, token, body, key, *_ in (*before.acknowledged, *before.unanswered.values()):
        if path == "messages":
            tally["retried"] += 1
            await now.call("check", "POST", path, token, body, key)
            tally["doubled"] += await copies(now, token, body) > 1
        elif stored := await now.call("check", "GET", f"orders/{key}", token):
            tally["retried"] += 1
            again = await now.call("check", "POST", path, token, body, key)
            tally["doubled"] += not again or (again["state"] == "waiting" and again != stored)
            if stored["state"] == "waiting":  # a second copy would have the same receipt
                orders = (await now.call("check", "GET", "state", token))["orders"]
                tally["doubled"] += sum(one["key"] == key for one in orders) > 1


async def copies(visitors: Visitors, token: str, letter: dict) -> int:
    page = await visitors.call("check", "GET", "messages", token)
    return sum(one["text"] == letter["text"] for one in page["messages"])


async def run_until_killed(server: psutil.Process, visitors: Visitors, rate: float) -> None:
    seconds = visitors.random.uniform(0.2, 5)
    asyncio.get_running_loop().call_later(seconds, server.kill)
    await visitors.run(rate, seconds + 0.1)


def kills(folder: Path, tokens: list[str], count: int, rate: float) -> bool:
    tally, before, starts = Counter(lost=0, doubled=0), None, []
    for number in range(count + 1):
        began = time.perf_counter()
        with serving(folder, speed=5) as (server, port):
            starts.append(time.perf_counter() - began)
            if before:
                asyncio.run(check(before, Visitors(port, tokens, 0), tally))
            if number < count:
                before = Visitors(port, tokens, random.Random(number).getrandbits(32))
                asyncio.run(run_until_killed(server, before, rate))
    print(f"{count} kills: {dict(tally)}; a start takes {np.median(starts):.1f} s")
    return not tally["lost"] and not tally["doubled"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", choices=["load", "most", "kills"])
    parser.add_argument("--rate", type=float, help="requests a second")
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--out", type=Path, default=Path("runs/live-world"))
    given = parser.parse_args()
    first, folder, ramp = given.out / "first", given.out / "played", given.study == "most"
    if not (first / "tokens.json").exists():
        shutil.rmtree(first, ignore_errors=True)
        make_world(first)
    shutil.rmtree(folder, ignore_errors=True)
    tokens = json.loads((shutil.copytree(first, folder) / "tokens.json").read_text())
    rate, seconds = (
        given.rate or (400 if ramp else 290),
        60 * (given.minutes or (0.5 if ramp else 10)),
    )
    # A collection here goes over all the states that the visitors keep, for up to a second, and
    # that pause would count as the server's.
    gc.disable()
    if given.study == "kills":
        sys.exit(not kills(folder, tokens, given.kills, rate))
    with serving(folder) as (server, port):
        while (
            met := asyncio.run(load(server, Visitors(port, tokens, int(rate)), rate, seconds))
        ) and ramp:
            rate += 50
    print(f"{rate:g} a second: {'met' if met else 'MISSED'}")
    sys.exit(not met and not ramp)


if __name__ == "__main__":
    main()
