"""Politics is in a replay as it was in the world, and costs other games nothing."""

import copy

import numpy as np
import pytest
from support.pages import intrigue
from support.recordings import (
    BRAWL,
    assert_shows,
    brawl_replay,
    replay_of,
    rewrite,
    transcribed,
    without_a_row,
)
from support.showcases import SHOWCASES

from fiefdom import InputError, Replay, load_scenario
from fiefdom.engine.state.codes import Happening
from fiefdom.orders import Accept, Attack, Invite, Leave, Train, Upgrade
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.files import FIRST_COLUMNS
from fiefdom.viewer.replays.recorder import record
from fiefdom.viewer.replays.verification import first_difference


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "game.replay"
    intrigue().replay.save(path)
    return path


def courtiers(overrides=()):
    """Five players who see only their own cities, and the nearest rival's."""
    rules = SHOWCASES["courtiers"] | {"game.sight": 1, "game.protection_seconds": 0}
    world = transcribed(load_scenario(BRAWL, rules | dict(overrides)), 1)
    return world, [world.view(player).city.place for player in range(5)]


def test_a_stored_game_of_exact_political_orders_shows_what_was_known_and_verifies(saved):
    replay, played = Replay.load(saved), intrigue()
    assert replay.journal() == played.end.journal
    for step in (*range(7), 8, 11, 15, 18, 43, 55, replay.header.steps):
        assert_shows(replay, step, played.worlds[step])
    assert replay.knowledge(2, 43).reports[-1].loyalty == 100 - 60
    assert first_difference(replay) is None
    assert replay.position(5).knowledge(0) == played.worlds[5].knowledge(0)


def test_an_attack_is_no_threat_once_the_two_have_allied():
    world, homes = courtiers({"game.alliances.notice_seconds": 11})
    home, rival = homes[0], world.knowledge(0).rivals[0]
    world.order(0, Train(city=home, unit="soldier", count=1))
    world.advance(10)
    world.order(0, Attack(city=home, target=rival.place, troops={"soldier": 1}))
    world.order(0, Invite(city=home, target=rival.place))
    world.advance(1)
    world.order(rival.owner, Accept(city=rival.place, player=0))
    world.order(0, Leave(city=home))
    world.advance(1)
    world.advance(10)
    assert (world.alliances(), world.armies()[0].mission) == ([], "attack")
    replay = replay_of(world)
    assert [len(replay.knowledge(rival.owner, step).incoming) for step in (2, 3, 4)] == [1, 0, 0]
    assert_shows(replay, 4, world)


def test_a_player_knows_a_far_wonder_and_still_the_nearest_rival():
    world, homes = courtiers()
    [nearest] = world.knowledge(0).rivals
    builder = next(seat for seat in range(1, 5) if seat != nearest.owner)
    world.order(builder, Upgrade(city=homes[builder], building="wonder"))
    world.advance(100)
    known = replay_of(world).knowledge(0, 10)
    assert {city.owner for city in known.rivals} == {nearest.owner, builder}


def test_merchants_leave_on_their_order_and_follow_their_route_both_ways():
    tables = intrigue().replay.tables
    legs = tables["shipments"][["returning", "departure_second", "arrival_second"]].tolist()
    assert legs == [(False, 40, 100), (True, 100, 160)]  # 6 tiles, at 10 seconds each
    [route] = set(tables["shipments"]["route"])
    tiles = tables["routes"]["tile"][tables["routes"]["route"] == route]
    assert tiles.tolist() == [2 * 11 + x for x in range(2, 9)]


def test_verifying_names_a_political_difference():
    replay = copy.deepcopy(intrigue().replay)
    replay.tables["prices"]["prices"][7:] += 1
    difference = first_difference(replay)
    assert (difference.step, difference.what[:6]) == (7, "prices")


def test_a_game_without_politics_stores_only_the_first_columns(tmp_path):
    brawl_replay().save(tmp_path / "game.replay")
    with np.load(tmp_path / "game.replay") as stored:
        assert len(set(stored) - {"header.json"}) == FIRST_COLUMNS


def setting(column, value):
    return lambda _, arrays: arrays[column].fill(value)


def with_nobody_invited(_, arrays):
    arrays["journal.other_player"][arrays["journal.kind"] == Happening.INVITED] = -1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda _, arrays: arrays.pop("armies.loot"), "it lacks 'armies.loot'"),
        (lambda _, arrays: arrays.pop("dealings.word"), "it lacks 'dealings.word'"),
        (lambda header, _: header.pop("politics"), "league has rows in a game without politics"),
        (setting("dealings.word", 3), "dealings.word has a value out of range"),
        (setting("reports.loyalty_lost", 101), "reports.loyalty_lost has a value out of range"),
        (setting("wonders.tile", 0), "wonders.tile names a tile that never had a city"),
        (setting("shipments.route", 99), "shipments.route names no route"),
        (without_a_row("league"), "league lacks a player"),
        (without_a_row("prices"), "prices does not list each step"),
        (with_nobody_invited, "journal.other_player has a value out of range"),
    ],
)
def test_political_tables_that_do_not_hang_together_are_refused(saved, tmp_path, change, message):
    with pytest.raises(InputError, match=f"changed: damaged: {message}"):
        Replay.load(rewrite(saved, tmp_path / "changed", change))


class Talkative:
    """A policy that likes these actions, in this order."""

    label = name = "talkative"
    liked = "invite:rival0", "say:rival0:peace", "ship:rival0", "accept:invitation0", "leave"

    def __init__(self, world):
        self.chances = np.zeros(len(world.action_names))
        self.chances[[world.action_names.index(name) for name in self.liked]] = 5, 4, 3, 2, 1

    def review(self, observations, masks, memory=None):
        return np.tile(self.chances / 15, (len(masks), 1)), np.zeros(len(masks)), None


def test_a_thought_names_the_city_that_a_political_action_is_for():
    world, _ = courtiers()
    x, y = world.view(0).rivals[0].place
    world.step({0: "invite:rival0"})
    thought = record(ActionLog.of(world), [Talkative(world)] * 5).tables["thoughts"][0]
    assert tuple(world.action_names[one] for one in thought["likeliest"]) == Talkative.liked
    assert thought["targets"].tolist() == [y * 25 + x] * 3 + [-1] * 2
    assert thought["chance"] == pytest.approx(5 / 15)
