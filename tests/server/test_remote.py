"""`fiefdom connect` and `fiefdom mcp`, and the person's own game."""

import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from mcp import Client, StdioServerParameters
from support.servers import POLITICS, options, played, served, until

import fiefdom
from fiefdom import InputError, orders
from fiefdom.server.remote.connect import connect
from fiefdom.server.remote.link import ServerLink
from fiefdom.server.remote.tools import ServersGame, tool_server
from fiefdom.server.serving import ServerOptions


class ByFeatures:
    def act(self, observation, mask):
        return int(np.flatnonzero(mask)[:3][-1])


class ByBatch:
    observation = "map"

    def act_batch(self, observations, masks, ids, first):
        assert observations["map"].any()
        return [ByFeatures().act(None, mask) for mask in masks]


class ByKnowledge:
    def act_knowledge(self, known, view):
        wanted = "upgrade:mine" in view.legal_actions
        return orders.Upgrade(city=known.cities[0].place, building="mine") if wanted else "wait"


@pytest.mark.slow
@pytest.mark.parametrize(
    "agent", ["champion:deterministic=true", "rule", ByFeatures, ByBatch, ByKnowledge]
)
def test_an_agent_plays_over_the_wire_the_game_that_it_would_play_in_the_engine(
    tmp_path, agent, monkeypatch
):
    """The world waits for each move, as one with a slower clock would."""
    from fiefdom.server.remote import connect as module

    with served(tmp_path, options(seats=2, days=0.01)) as server, ThreadPoolExecutor(1) as pool:
        ann, send, moves = server.join("Ann"), module._send, []
        server.play()
        twin = server.do(server.game.world.clone)
        monkeypatch.setattr(module, "_send", lambda *given: moves.append(send(*given)))
        with ServerLink(server.url, f" {ann.token}\n") as link:
            playing = pool.submit(connect, link, agent, 0)
            for turn in range(14):
                until(lambda: len(moves) > turn or playing.done())  # noqa: B023
                server.play()
            result = playing.result()
        fiefdom.roll_out(twin, ["idle", agent])
        assert server.game.world.cities() == twin.cities()
        assert (result.rank, result.ending, result.turns, result.refused) == (1, "time", 14, 0)


def test_an_action_counts_only_in_its_own_round(server):
    ann = server.join("Ann")
    server.play()
    now = {"second": 60, "round": 0}
    assert ann.ask("GET", "observation")["features"] == server.game.world.observe(1).tolist()
    assert "round is over" in ann.refused("POST", "actions", action=1, second=0, round=0)[1]
    late = {"order": {"verb": "upgrade", "city": ann.home, "building": "mine"}, "second": 0}
    assert "round is over" in ann.refused("POST", "orders", **late)[1]
    assert "is masked" in ann.refused("POST", "actions", action="train:lord:1", **now)[1]
    assert ann.ask("POST", "actions", action="wait", **now) is None
    receipt = ann.ask("POST", "actions", "once", action="upgrade:mine", **now)
    assert "await their turn:\nupgrade mine" in ann.ask("POST", "text/account")["position"]
    assert "no turn left" in ann.refused("POST", "actions", action="upgrade:wall", **now)[1]
    server.play()
    assert (
        ann.ask("POST", "actions", "once", action="upgrade:mine", **now)["order"]
        == receipt["order"]
    )


def test_a_link_names_what_is_wrong_and_outlasts_a_restart(tmp_path):
    for url, token, cause in (
        ("x", "t", "no address"),
        ("http://[", "t", "no address"),
        ("http://127.0.0.1", None, "FIEFDOM_TOKEN"),
    ):
        with pytest.raises(InputError, match=cause):
            ServerLink(url, token)
    with served(tmp_path) as server:
        with (
            ServerLink(server.url, "fief_x") as link,
            pytest.raises(InputError, match="not know the token"),
        ):
            link.get("me")
        link = ServerLink(server.url, server.register("Ann").token)
        assert link.take_seat() == 1
    with link, ThreadPoolExecutor(1) as pool:
        asking = pool.submit(link.get, "me")
        with served(tmp_path, ServerOptions(), port=server.port):
            assert asking.result()["seat"] == 1


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return ("error: " * result.is_error) + result.content[0].text


@pytest.mark.slow
def test_the_sdks_client_plays_a_whole_game_through_the_command():
    words = [
        "-m",
        "fiefdom",
        "mcp",
        "duel",
        "--against",
        "idle",
        "--seed",
        "0",
        "--set",
        "ending.steps=30",
    ]

    async def play():
        async with Client(
            StdioServerParameters(command=sys.executable, args=words, env={**os.environ})
        ) as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            assert names == ["rules", "look", "order", "new_game"]
            assert (await call(client, "rules")).startswith("RULES")
            assert "upgrade mine" in await call(client, "look")
            assert (await call(client, "order", text="fly away")).startswith("Refused")
            assert "not over yet" in await call(client, "new_game")
            told = await call(client, "order", text="upgrade mine")
            while "The game is over" not in told:
                told = await call(client, "order", text="wait")
            assert "Your outcome is 1," in told
            assert (await call(client, "order", text="wait")).startswith("error")
            assert (await call(client, "new_game")).startswith("Second 0")

    asyncio.run(play())


@pytest.mark.slow
def test_the_sdks_client_plays_a_seat_on_a_server_to_the_end(tmp_path):
    with served(tmp_path, options("council", POLITICS, 3, days=0.003, speed=150)) as server:
        ann, bob = server.register("Ann"), server.join("Bob")

        async def play(link):
            async with Client(tool_server(ServersGame(link))) as client:
                assert "upgrade quarry" in await call(client, "look")
                assert "error" in await call(client, "order", text="upgrade wonder")
                await call(client, "send_message", text="Peace?", player=bob.seat)
                assert (
                    await call(client, "messages")
                    == "second 0, player 2 ('Ann') to player 1: 'Peace?'"
                )
                server.do(lambda: server.site.clock.set(paused=False))
                told = await call(client, "order", text="Order: upgrade quarry")
                assert told.startswith("Done: upgrade quarry")
                while "The game is over" not in told:
                    told += await call(client, "order", text="wait 600 seconds")
                return told

        with ServerLink(server.url, ann.token) as link:
            told = asyncio.run(play(link))
        assert "is now level 2" in told
        assert "Your outcome is 1," in told


def test_a_person_plays_the_game_that_an_agent_would_and_it_reads_as_demonstrations(tmp_path):
    """They give a scripted bot's moves as exact orders."""
    rules, file = {"ending.steps": 60}, tmp_path / "game.replay"
    bots = fiefdom.match(["rule", "random"], "duel", 5, overrides=rules, replay=True)
    theirs = fiefdom.read_demonstrations(bots.replay, 0)
    with played(against=["random"], seed=5, overrides=rules, replay=file) as server:
        person = server.person
        assert server.client().refused("GET", "state")[0] == 401
        assert person.refused("POST", "accounts")[0] == 404
        for order in theirs.orders:
            if order:
                assert person.ask("POST", "orders", order=order.model_dump())["state"] == "done"
            else:
                person.ask("POST", "clock/skip", to="turn")
        page = until(lambda: person.ask("GET", "me")["replay"])
        assert person.get(page).text.startswith("<!doctype html>")
        assert person.get("/replay/guess").status_code == 404
        assert server.game.world.cities() == bots.world.cities()
    assert fiefdom.watch(file, verify=True).verified
    own = fiefdom.read_demonstrations(file)
    assert own.orders == theirs.orders
    assert own.exact.all()

    env = fiefdom.BatchEnv("duel", 1, overrides=rules)
    step, other = env.reset([5]), fiefdom.read_demonstrations(bots.replay, 1)
    for turn, actions in enumerate(zip(own.actions, other.actions, strict=True)):
        assert step.obs[0, 0].tolist() == own.observations[turn].tolist()
        step = env.step([actions])
        assert step.rewards[0, 0] == pytest.approx(own.rewards[turn], abs=1e-6)
    assert step.outcome[0, 0] == own.outcomes[0] != 0


def test_an_order_that_no_action_stands_for_gets_the_nearest_or_none(tmp_path):
    rules = {
        "ending.steps": 9,
        "game.buildings.barracks.start_level": 1,
        "game.starting_stock.gold": 800,
    }
    rules |= {"game.founding.cost.gold": 301}
    with played(overrides=rules, seed=0, replay=tmp_path / "game.replay") as server:
        x, y = server.person.home
        server.person.order("train", unit="axeman", count=8)  # the actions train 1, 10 and 20
        server.person.order("found", target=[x, y + 3 if y < 7 else y - 3])
    play = fiefdom.read_demonstrations(tmp_path / "game.replay")  # stopping has kept it
    assert play.actions.tolist() == [play.action_names.index("train:axeman:half"), -1]
    assert not play.exact.any()
    with pytest.raises(InputError, match="no person played"):
        fiefdom.read_demonstrations(fiefdom.match("idle", overrides=rules, replay=True).replay)


def test_two_games_in_one_folder_keep_a_replay_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with played(seed=1) as first, played(seed=2) as second:
        first.play()
        second.play()
    assert {fiefdom.Replay.load(file).header.seed for file in tmp_path.iterdir()} == {1, 2}


def test_an_agent_that_does_not_fit_takes_no_seat(council):
    ann = council.register("Ann")
    with ServerLink(council.url, ann.token) as link, pytest.raises(InputError, match="not fit"):
        connect(link, "champion", 0)
    assert ann.ask("GET", "me")["seat"] is None
