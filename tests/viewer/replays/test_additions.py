"""What a later Fiefdom adds leaves stored replays opening, showing and verifying."""

import copy
from enum import IntEnum
from typing import get_args

import pytest
from support.recordings import BRAWL, brawl_replay, replay_of, rewrite, transcribed

from fiefdom import InputError, Replay, load_scenario, match
from fiefdom.configs.catalogue import shipped
from fiefdom.configs.schema.seats import Goal
from fiefdom.engine.actions.table import action_table
from fiefdom.engine.game import values
from fiefdom.engine.jit.records import table
from fiefdom.engine.state.codes import Happening, Mission
from fiefdom.engine.state.rows import Tiles
from fiefdom.engine.state.sizes import LARGEST
from fiefdom.viewer.frames.pictures import draw
from fiefdom.viewer.frames.scenes import scene_of_replay
from fiefdom.viewer.goals import scores
from fiefdom.viewer.page.render import render_page
from fiefdom.viewer.replays import tables
from fiefdom.viewer.replays.policies import slot_tiles
from fiefdom.viewer.replays.tables import COUNT, PLAYER, TABLES
from fiefdom.viewer.replays.verification import first_difference


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "game.replay"
    brawl_replay().save(path)
    return path


def assert_whole(path):
    replay = Replay.load(path)
    assert replay.knowledge(0, 9) == brawl_replay().knowledge(0, 9)
    assert draw(scene_of_replay(replay, 9)) == draw(scene_of_replay(brawl_replay(), 9))
    assert render_page(replay)
    assert first_difference(replay) is None
    return replay


def test_a_new_mission_is_stored_and_drawn_and_old_replays_stay_whole(saved, tmp_path, monkeypatch):
    more = IntEnum("Mission", [*Mission.__members__, "ANOTHER"], start=0)
    for module in (tables, values):
        monkeypatch.setattr(module, "Mission", more)
    assert_whole(saved)

    def with_mission(mission):
        def change(_, arrays):
            arrays["armies.mission"][:] = mission

        return Replay.load(rewrite(saved, tmp_path / mission.name, change))

    replay = with_mission(more.ANOTHER)
    step = int(replay.tables["armies"]["step"][0])
    assert {army.mission for army in replay.armies(step)} == {"another"}
    assert len(scene_of_replay(replay, step).armies) == len(replay.armies(step))
    with pytest.raises(InputError, match=r"armies\.mission has a value out of range"):
        with_mission(more.DISBANDED)


def test_journal_entries_that_are_newer_than_a_replay_are_no_difference(tmp_path):
    old = copy.deepcopy(brawl_replay())
    journal = old.tables["journal"]
    old.tables["journal"] = journal[journal["kind"] < Happening.ENDED]
    assert first_difference(old).what.startswith("journal")
    header = old.header.model_copy(update={"happenings": int(Happening.ENDED)})
    Replay(header, old.tables).save(tmp_path / "old")
    assert_whole(tmp_path / "old")


def test_actions_that_are_newer_than_a_replay_may_stand_anywhere_in_the_table(saved, tmp_path):
    def without_an_action(header, arrays):
        taken = arrays["actions.action"]
        unused = min(set(range(1, taken.max())) - set(taken.tolist()))
        del header["names"]["actions"][unused]
        taken[taken > unused] -= 1

    assert_whole(rewrite(saved, tmp_path / "old", without_an_action))


def test_new_columns_and_tables_are_blank_in_an_old_replay(saved, tmp_path, monkeypatch):
    monkeypatch.setitem(TABLES["standings"], "report_count", COUNT)  # which splits its spans
    monkeypatch.setitem(TABLES["armies"], "population", COUNT)
    today = match("random", BRAWL, seed=1, replay=True).replay
    assert len(today.tables["standings"]) > len(brawl_replay().tables["standings"])
    monkeypatch.setitem(TABLES, "treaties", {"step": tables.STEP, "player": PLAYER})
    Replay.load(saved).save(tmp_path / "again")
    for path in (saved, tmp_path / "again"):
        replay = Replay.load(path)
        assert not replay.tables["armies"]["population"].any()
        assert len(replay.tables["treaties"]) == 0
        assert first_difference(replay) is None
        assert replay.cities(9) == today.cities(9)
        assert render_page(replay)


def test_a_column_that_nothing_fills_stops_the_recording(monkeypatch):
    monkeypatch.setitem(TABLES["cities"], "loyalty", COUNT)
    with pytest.raises(KeyError, match="loyalty"):
        replay_of(transcribed(load_scenario(BRAWL), 0))


def test_each_slot_that_an_action_aims_at_has_a_tile_to_show():
    for scenario in (load_scenario(name, {"slots.hostile": 2}) for name in shipped("scenario")):
        tiles = slot_tiles(table(Tiles, 1, sizes=LARGEST), scenario)
        for target in filter(None, (row.target for row in action_table(scenario))):
            assert target.slot < tiles[target.group].shape[1]


@pytest.mark.parametrize("score", get_args(Goal.model_fields["score"].annotation))
def test_each_score_of_a_goal_can_be_read_from_a_replay(score):
    replay = brawl_replay()
    assert len(scores(replay, Goal(seat=0, score=score, par=1))) == replay.header.steps + 1
