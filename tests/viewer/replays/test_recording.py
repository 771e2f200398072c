"""A replay says what the engine said, at every step and to every player."""

import numpy as np
import pytest
from support.games import over_random_games
from support.pages import flooded
from support.recordings import (
    BRAWL,
    assert_shows,
    brawl_replay,
    play_at_random,
    replay_of,
    transcribed,
)

import fiefdom
from fiefdom import InputError, Replay, orders
from fiefdom.engine.state.codes import Happening
from fiefdom.viewer.frames.scenes import scene_of_replay, scene_of_world
from fiefdom.viewer.replays import recorder
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.verification import first_difference


@pytest.mark.slow
@over_random_games(10)
def test_a_stored_replay_shows_what_the_world_showed(tmp_path_factory, scenario, seed):
    world, clones = play_at_random(scenario, seed, rounds=130, every=11)
    path = tmp_path_factory.mktemp("game") / "game.replay"
    replay_of(world).save(path)
    replay = Replay.load(path)
    assert (replay.header.steps, replay.header.ending) == (max(clones), world.ending)
    assert replay.journal() == world.journal
    for step, clone in clones.items():
        assert_shows(replay, step, clone)
        live = scene_of_world(clone, ["a"] * scenario.players)
        scene = scene_of_replay(replay, step)
        assert (scene.land, scene.waiting, scene.ranks) == (live.land, live.waiting, live.ranks)
        if not scenario.frontier and not scenario.game.technologies:  # which may change a march
            assert scene.armies == live.armies
    assert first_difference(replay) is None


def test_the_tables_do_not_depend_on_how_often_the_copies_are_converted(monkeypatch):
    monkeypatch.setattr(recorder, "BUFFER_BYTES", 30_000)
    piecemeal = fiefdom.match("random", BRAWL, seed=1, replay=True).replay
    for name, rows in brawl_replay().tables.items():
        assert np.array_equal(piecemeal.tables[name], rows), name


def test_recording_changes_nothing_in_a_match():
    unrecorded, recorded = (fiefdom.match("random", BRAWL, 3, replay=keep) for keep in (None, True))
    assert (unrecorded.replay, unrecorded.world.digest()) == (None, recorded.world.digest())
    assert unrecorded.to_json() == recorded.to_json()


def test_series_are_what_each_player_saw_of_their_own():
    world, clones = play_at_random(fiefdom.load_scenario(BRAWL), 2, rounds=12, every=100)
    replay, views = replay_of(world), [world.view(player) for player in range(3)]
    for name, field in (("income",) * 2, ("army", "troop_population"), ("cities", "city_count")):
        assert replay.series(name).shape == (max(clones) + 1, 3)
        assert replay.series(name)[-1].tolist() == [getattr(view, field) for view in views]


def test_actions_have_their_step_city_and_legality_and_waits_have_no_row():
    world = transcribed(fiefdom.load_scenario(BRAWL), 0)
    homes = [world.view(player).city.place for player in range(3)]
    world.step()
    world.step({1: "upgrade:keep", 2: "attack:rival0:conquest"})
    replay = replay_of(world)
    assert [
        (step, player, (tile % 15, tile // 15), world.action_names[action], legal)
        for step, _, player, tile, action, legal in replay.tables["actions"].tolist()
    ] == [(1, 1, homes[1], "upgrade:keep", True), (1, 2, homes[2], "attack:rival0:conquest", False)]
    assert [seat.illegal_actions for seat in replay.header.players] == [0, 0, 1]
    journal = replay.tables["journal"]
    assert journal[journal["kind"] == Happening.UPGRADE_ORDERED]["step"].tolist() == [2]


def test_exact_orders_and_advances_are_recorded_and_verified(tmp_path):
    world = transcribed(fiefdom.load_scenario(BRAWL), 0)
    home, target = world.view(0).city.place, world.view(1).city.place
    world.order(0, orders.Train(city=home, unit="soldier", count=3))
    world.advance(25)
    world.step({1: "upgrade:keep"})
    world.order(0, orders.Attack(city=home, target=target, troops={"soldier": 2}))
    replay_of(world).save(tmp_path / "game.replay")
    replay = Replay.load(tmp_path / "game.replay")
    assert replay.tables["clock"]["second"].tolist() == [0, 10, 20, 25, 35, 35]
    assert replay.tables["armies"]["departure_second"].tolist() == [35]
    assert_shows(replay, 5, world)
    assert first_difference(replay) is None


def test_a_game_that_never_moved_has_one_step():
    world = transcribed(fiefdom.load_scenario(BRAWL), 0)
    assert replay_of(world).header.steps == 0
    assert_shows(replay_of(world), 0, world)


def test_each_battle_has_one_fullest_report():
    replay = fiefdom.match(
        "random", "skirmish", 1, overrides={"ending.steps": 300}, replay=True
    ).replay
    journal, reports = replay.tables["journal"], replay.tables["reports"]
    battles = journal[journal["kind"] == Happening.BATTLE]
    assert set(battles["other_player"] == -1) == {True, False}  # at event tiles, and at cities
    fullest = reports[reports["fullest"]][["second", "source", "tile"]]
    assert sorted(fullest.tolist()) == sorted(battles[["second", "tile", "other_tile"]].tolist())


def test_how_many_reports_are_kept_changes_nothing_that_an_action_does():
    """The recorder leans on this to recover the reports that were pushed out."""
    world = fiefdom.match(
        "random", "skirmish", 1, overrides={"ending.steps": 300}, replay=True
    ).world
    log = ActionLog.of(world).keeping_reports(1)
    forgetful = log.start()
    list(log.play(forgetful))
    assert len(forgetful.knowledge(0).reports) == 1 < len(world.knowledge(0).reports)
    assert forgetful.journal == world.journal


def test_no_report_is_lost_when_a_step_brings_more_than_a_player_keeps():
    played = flooded()
    journal, reports = played.replay.tables["journal"], played.replay.tables["reports"]
    assert reports["fullest"].sum() == (journal["kind"] == Happening.BATTLE).sum() == 3
    assert sorted(reports[reports["player"] == 1]["attackers"].sum(axis=1)) == [1, 2, 3]
    assert len(played.end.knowledge(1).reports) == played.replay.header.report_cap == 1
    assert_shows(played.replay, played.replay.header.steps, played.end)
    assert first_difference(played.replay) is None


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda replay: replay.cities(-1), "a step is a number from 0 to"),
        (lambda replay: replay.knowledge(3, 0), "a player is a number from 0 to 2"),
        (lambda replay: replay.series("point"), "did you mean 'points'"),
        (lambda replay: replay.at("journal", 0), "unknown span table"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(ask, message):
    with pytest.raises(InputError, match=message):
        ask(brawl_replay())
