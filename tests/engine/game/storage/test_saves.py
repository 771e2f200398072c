"""Clones, digests and saved worlds."""

import json
import tracemalloc
import zipfile
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from support.sample import busy_world
from support.tiny import A, B, C, city, last_report, tiny_world

from fiefdom import InputError, World
from fiefdom.engine.game.storage import archives, saves

SAMPLE = Path(__file__).parents[3] / "samples" / "world-v1.npz"
FRONTIER_SAMPLE = SAMPLE.with_name("world-frontier-v1.npz")


@pytest.fixture
def saved(tmp_path):
    busy_world().save(tmp_path / "world.npz")
    return tmp_path / "world.npz"


def rewrite(path, version=1, kind="world", **changes):
    """Store the file again with some arrays replaced, or left out if None."""
    header, arrays = archives.read_archive(path, "world", 1)
    arrays = {name: array for name, array in (arrays | changes).items() if array is not None}
    path.unlink()
    archives.write_archive(path, kind, version, {"scenario": header["scenario"]}, arrays.items())


def test_a_clone_goes_its_own_way():
    world = busy_world()
    clone, before, past = world.clone(), world.digest(), world.journal
    clone.advance(200)
    assert (world.digest(), world.journal) == (before, past)
    world.advance(200)
    assert (world.digest(), world.journal) == (clone.digest(), clone.journal)


def test_the_digest_tells_seeds_rules_and_moves_apart():
    acted, waited = tiny_world(), tiny_world()
    acted.step({0: "train:axe:1"})
    waited.step()
    others = tiny_world(), tiny_world(seed=1), tiny_world({"game.units.axe.attack": 21})
    assert len({world.digest() for world in (acted, waited, *others)}) == 5


def test_the_digest_does_not_depend_on_the_room_in_the_tables():
    world = busy_world()
    before = world.digest()
    world.location[0].reserve(100, 100)
    assert world.digest() == before


def test_a_loaded_world_equals_the_saved_one(saved):
    world, loaded = busy_world(), World.load(saved)
    assert (loaded.digest(), loaded.scenario) == (world.digest(), world.scenario)
    assert loaded.knowledge(0) == world.knowledge(0)
    assert list(saved.parent.iterdir()) == [saved]


def test_a_saved_world_opens_in_numpy_without_pickle(saved):
    with np.load(saved, allow_pickle=False) as arrays:
        assert arrays["world.second"] == 137
        assert json.loads(arrays["header.json"])["format"] == "fiefdom-world"


def test_the_sample_of_format_1_opens_and_plays_on():
    world = World.load(SAMPLE)
    assert (world.second, world.seed, world.standings()[0].cities) == (137, 7, 2)
    assert [one.event for one in world.cities() if one.event] == ["den", "den"]
    assert last_report(world, 0).defenders == city(world, B).guests == {"spear": 10}
    world.advance(200)
    assert city(world, A).garrison == {"scout": 2, "axe": 30}
    assert (city(world, C).levels["mill"], city(world, C).garrison) == (2, {"rider": 5})
    assert world.counters(0)["resources_looted"] == 2 * 300


@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.999])
def test_a_cut_off_file_is_refused(saved, kept):
    whole = saved.read_bytes()
    saved.write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(InputError, match=r"world\.npz: cut off"):
        World.load(saved)


def test_a_missing_file_or_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.npz"):
        World.load(tmp_path / "absent.npz")
    with pytest.raises(InputError, match="cannot write"):
        tiny_world().save(tmp_path / "absent" / "world.npz")


def test_an_archive_from_another_program_is_refused(tmp_path):
    np.savez(tmp_path / "other.npz", numbers=np.arange(3))
    with pytest.raises(InputError, match="not a Fiefdom world"):
        World.load(tmp_path / "other.npz")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kind": "replay"}, "not a Fiefdom world"),
        ({"version": 99}, "a newer Fiefdom wrote it"),
        ({"cities.owner": None}, "lacks 'cities.owner'"),
        ({"cities.owner": np.zeros(2, int)}, "wrong shape"),
        ({"world.second": np.array(137.5)}, "world.second has a value that int64 cannot hold"),
        ({"world.second": np.array("137")}, "world.second.npy holds <U3"),
    ],
)
def test_a_foreign_newer_or_damaged_file_is_refused_with_the_reason(saved, changes, message):
    rewrite(saved, **changes)
    with pytest.raises(InputError, match=message):
        World.load(saved)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("field", "index", "value", "message"),
    [
        ("cities.nation", 0, 100, "in row 0 is 100, and must be from -1 to 1"),
        ("cities.nation", 0, 256, "has a value that int8 cannot hold"),
        ("cities.garrison", (1, 31), 1, "in row 1 is 1, and must be from 0 to 0"),
        ("cities.tile", 2, 15, "in row 2 is off the map"),
        ("players.outcome", 0, np.nan, "in row 0 is nan"),
        ("world.free_city", (), 0, "begins a broken list"),
        ("players.first_threat", 1, -1, "in row 1 begins a broken list"),
        ("timers.second", 0, 10**6, "in row 1 is out of heap order"),
        ("players.points", 2, 9, "in row 2 does not follow from their cities"),
    ],
)
def test_a_world_that_no_play_can_reach_is_refused_by_field_and_row(
    saved, field, index, value, message
):
    column = archives.read_archive(saved, "world", 1)[1][field]
    column[index] = value
    rewrite(saved, **{field: column})
    with pytest.raises(InputError, match=f"damaged: {field} {message}"):
        World.load(saved)


def test_a_saved_world_cannot_name_another_file_as_its_scenario(saved):
    arrays = archives.read_archive(saved, "world", 1)[1]
    other = saved.with_name("other.yaml")
    other.write_text(busy_world().scenario.model_dump_json())
    saved.unlink()
    archives.write_archive(saved, "world", 1, {"scenario": str(other)}, arrays.items())
    with pytest.raises(InputError, match="damaged: scenario"):
        World.load(saved)


def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="past the limit of 1,000 bytes"):
        World.load(saved)


def test_an_array_that_claims_more_than_it_holds_is_refused(saved):
    claim = {"descr": "<i8", "fortran_order": False, "shape": (10**12,)}
    with zipfile.ZipFile(saved, "a") as archive, archive.open("huge.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, claim)
    with pytest.raises(InputError, match="shorter than it claims"):
        World.load(saved)


def test_one_overlong_column_is_refused_before_tables_are_made_for_it(saved):
    rewrite(saved, **{"cities.tile": np.zeros(10_000, np.int8)})
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="wrong shape"):
            World.load(saved)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10 * 2**20


def test_a_path_may_begin_in_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    world = World("duel", 0)
    world.save("~/duel.world")
    assert World.load("~/duel.world").digest() == World.load(tmp_path / "duel.world").digest()


@pytest.mark.parametrize("sample", [SAMPLE, FRONTIER_SAMPLE])
def test_a_field_that_is_newer_than_a_file_is_no_obstacle(monkeypatch, sample):
    counter, fields = np.zeros(3, np.int64), saves.stored_fields
    expected = World.load(sample).cities()
    monkeypatch.setattr(
        saves, "stored_fields", lambda *given: chain(fields(*given), [("players.gifts", counter)])
    )
    assert World.load(sample).cities() == expected


def test_a_released_world_with_a_growing_map_and_sequential_turns_opens():
    world = World.load(FRONTIER_SAMPLE)
    assert (world.second, world.movers, len(world.cities())) == (720, [0], 4)
    assert (world.view(0).rounds_played, world.view(0).step_rounds) == (0, 4)
