"""Research, raids, teams, attendance, terrain and politics are in a replay as in the world."""

import numpy as np
import pytest
from support.recordings import BRAWL, assert_shows, replay_of, transcribed
from support.showcases import SHOWCASES, showcase

import fiefdom
from fiefdom import InputError, Replay, load_scenario
from fiefdom.engine.state.codes import Happening, Mission
from fiefdom.viewer.replays import recorder
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.terrain import route_of
from fiefdom.viewer.replays.verification import first_difference


@pytest.mark.parametrize("name", SHOWCASES)
def test_a_stored_replay_knows_what_each_player_knew(name, tmp_path):
    played = showcase(name)
    played.replay.save(tmp_path / "game.replay")
    replay = Replay.load(tmp_path / "game.replay")
    assert replay.journal() == played.end.journal
    for step, world in played.worlds.items():
        assert_shows(replay, step, world)
    assert first_difference(replay) is None


def test_the_showcases_have_what_they_are_for():
    scholars, allies, pioneers, courtiers = (showcase(name).replay.tables for name in SHOWCASES)
    assert scholars["research"]["technologies"].any()
    assert set(scholars["reports"]["raid"]) == set(scholars["armies"]["raid"]) == {True, False}
    assert all(set(allies["standings"][flag]) == {True, False} for flag in ("joined", "inactive"))
    assert len(set(pioneers["land"]["step"])) > 2
    assert all(len(pioneers[table]) for table in ("shadows", "routes"))
    assert all(len(courtiers[table]) for table in ("wonders", "shipments", "nearest"))
    assert {Happening.ACCEPTED, Happening.PARTED, Happening.SAID} <= {*courtiers["journal"]["kind"]}


def test_upkeep_is_that_of_the_troops_at_home_away_and_in_training():
    played = showcase("scholars")
    for step, world in played.worlds.items():
        heads = [
            sum([*city.garrison.values(), *city.away.values()])
            + sum(batch.count for batch in city.training_queue if batch.unit == "soldier")
            - (city.garrison.get("lord", 0) + city.away.get("lord", 0))
            for city in sorted(world.cities(), key=lambda city: city.place[::-1])
        ]
        assert played.replay.at("buildings", step)["upkeep"][:, 0].tolist() == [
            3 * n for n in heads
        ]


def test_an_armys_route_is_the_atlas_path_as_it_set_out():
    played = showcase("pioneers")
    replay, checked = played.replay, 0
    size, routes = replay.header.map_size, replay.tables["routes"]
    for step, world in played.worlds.items():
        atlas, nations = world.atlas(), {city.place: city.nation for city in world.cities()}
        armies = replay.tables["armies"]
        leaving = (armies["departure_second"] == world.second) & (armies["step"] > step)
        for army in armies[leaving & (armies["mission"] == Mission.ATTACK)]:
            route = routes[routes["route"] == army["route"]]
            path = [(tile % size, tile // size) for tile in route["tile"].tolist()]
            assert path == atlas.path(path[0], path[-1], nations[path[0]])
            assert route["tile"][[0, -1]].tolist() == [army["home"], army["target"]]
            checked += 1
    assert checked


def test_a_route_is_shared_out_by_time():
    terrain = {"plain": {"symbol": "."}, "bog": {"symbol": "b", "travel_cost": 3}}
    drawn = {"drawing": "..b.", "starts": [[0, 0], [3, 0]]}
    scenario = load_scenario(
        BRAWL, {"game.terrain": terrain, "map": drawn, "map_size": 4, "players": 2}
    )
    atlas, game = transcribed(scenario, 0).atlas(), scenario.game
    route = route_of(atlas, game, (0, 0), (3, 0), next(iter(game.nations)))
    assert [share for _, share in route] == [0, 200, 600, 1000]  # steps that cost 1, 2 and 2


class Helpful:
    """A policy that would always support its ally."""

    label = name = "helpful"

    def __init__(self, world):
        self.favourite = world.action_names.index("support:ally0:guards")

    def review(self, observations, masks, memory=None):
        return np.eye(masks.shape[1])[[self.favourite] * len(masks)], np.zeros(len(masks)), None


def test_a_thought_names_the_allys_city_and_a_caretakers_turns_have_none():
    overrides = SHOWCASES["allies"] | {"inactivity.caretaker": "random"}
    world = transcribed(load_scenario(BRAWL, overrides), 0)
    x, y = world.view(0).city.place
    for _ in range(25):
        world.step()
    thoughts = recorder.record(ActionLog.of(world), [Helpful(world)] * 4).tables["thoughts"]
    own = thoughts[thoughts["player"] == 1]
    assert 1 in world.movers
    assert own["step"].tolist() == list(range(20))
    assert set(own["targets"][:, 0]) == {y * 15 + x}


def test_a_game_too_large_for_a_replay_is_refused_with_the_limit(monkeypatch):
    recorder.check_recordable(load_scenario("realm"))
    with pytest.raises(InputError, match="with 4,096 seats that is 244 steps, not 720"):
        fiefdom.match(["idle"], "massive", replay=True)
    with pytest.raises(InputError, match="244 steps, not 300"):
        fiefdom.BatchEnv("massive", record="unused", max_cycles=300)
    world = showcase("allies").end
    monkeypatch.setattr(recorder, "MAX_SEAT_STEPS", 4 * 39)
    with pytest.raises(InputError, match="39 steps, not 40"):
        replay_of(world)


def test_too_many_hidden_tiles_are_refused(monkeypatch):
    monkeypatch.setattr("fiefdom.viewer.replays.terrain.MAX_SHADOWS", 1)
    with pytest.raises(InputError, match="at most 1 tiles hidden"):
        replay_of(showcase("pioneers").end)


def test_added_players_are_replayed_also_while_nobody_has_a_turn(tmp_path):
    overrides = {"joining.at_start": 1, "inactivity.steps": {"min": 2, "max": 2}}
    world = transcribed(load_scenario(BRAWL, overrides), 0)
    for _ in range(2):
        for _ in range(5):
            world.step()
        assert world.movers == []
        world.add_player()
    for _ in range(6):
        world.step()
    replay_of(world).save(tmp_path / "game.replay")
    replay = Replay.load(tmp_path / "game.replay")
    assert np.argmax(replay.series("cities"), axis=0).tolist() == [0, 6, 11]
    assert_shows(replay, 16, world)
    assert first_difference(replay) is None
