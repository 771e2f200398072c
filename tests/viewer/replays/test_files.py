"""The replay file: what opens, and what is refused."""

import random
from pathlib import Path

import numpy as np
import pytest
from support.recordings import brawl_replay, rewrite, without_a_row

import fiefdom
from fiefdom import InputError, Replay
from fiefdom.engine.game.storage import archives
from fiefdom.viewer.frames.pictures import draw
from fiefdom.viewer.frames.scenes import scene_of_replay
from fiefdom.viewer.replays import files
from fiefdom.viewer.replays.folders import ReplayFolder
from fiefdom.viewer.replays.verification import first_difference

TESTS = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "game.replay"
    brawl_replay().save(path)
    return path


def test_a_file_gives_back_every_table_and_opens_in_numpy(saved):
    loaded = Replay.load(saved)
    assert loaded.header == brawl_replay().header
    for name, rows in brawl_replay().tables.items():
        assert np.array_equal(loaded.tables[name], rows)
    with np.load(saved, allow_pickle=False) as stored:
        assert np.array_equal(stored["stocks.stock"], loaded.tables["stocks"]["stock"])


def test_the_sample_of_format_1_opens_and_shows():
    replay = Replay.load(TESTS / "samples" / "replay-v1.replay")
    header = replay.header
    assert [seat.label for seat in header.players] == ["policy", "random"]
    assert (
        sum(city.points for city in replay.cities(header.steps))
        == replay.series("points")[-1].sum()
    )
    assert replay.knowledge(0, header.steps).reports
    assert len(replay.tables["thoughts"]) == header.steps
    assert str(replay.journal()[-1]).endswith(f"the game ends by {header.ending}")
    assert draw(scene_of_replay(replay, header.steps)).getbbox()


def test_the_sample_of_format_1_verifies_in_every_column():
    replay = Replay.load(TESTS / "samples" / "replay-v1.replay")
    assert not replay.header.absent
    assert first_difference(replay) is None


def test_a_duel_is_under_200_kb(tmp_path):
    fiefdom.match("rule", "duel", replay=tmp_path / "duel.replay")
    assert (tmp_path / "duel.replay").stat().st_size < 200_000


@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.999])
def test_a_cut_off_file_is_refused(saved, tmp_path, kept):
    whole = saved.read_bytes()
    (tmp_path / "cut").write_bytes(whole[: int(len(whole) * kept)])
    with pytest.raises(InputError, match="cut off, damaged or not a Fiefdom replay"):
        Replay.load(tmp_path / "cut")


def test_a_flipped_byte_is_refused_or_harmless(saved, tmp_path):
    dice, refused = random.Random(0), 0
    for _ in range(30):
        content = bytearray(saved.read_bytes())
        content[dice.randrange(len(content))] ^= 1 << dice.randrange(8)
        (tmp_path / "flipped").write_bytes(content)
        try:
            assert Replay.load(tmp_path / "flipped").cities(9) == brawl_replay().cities(9)
        except InputError:
            refused += 1
    assert refused > 10


def test_a_foreign_or_newer_file_is_refused(saved, tmp_path):
    with pytest.raises(InputError, match="not a Fiefdom replay"):
        Replay.load(TESTS / "samples" / "world-v1.npz")
    with pytest.raises(InputError, match=r"replay format 2.*a newer Fiefdom wrote it"):
        Replay.load(rewrite(saved, tmp_path / "newer", lambda *_: None, version=2))


@pytest.mark.parametrize(
    ("module", "message"), [(archives, "unpacks past"), (files, "tables pass")]
)
def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch, module, message):
    monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 5000)
    with pytest.raises(InputError, match=f"{message} the limit of 5,000 bytes"):
        Replay.load(saved)


def test_an_overlong_header_is_refused_before_it_is_parsed(saved, monkeypatch):
    monkeypatch.setattr(archives, "MAX_HEADER_BYTES", 100)
    with pytest.raises(InputError, match="its header passes 100 bytes"):
        Replay.load(saved)


def first(column, value):
    def change(_, arrays):
        arrays[column] = arrays[column].astype(np.int32)
        arrays[column][0] = value

    return change


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda _, arrays: arrays.pop("armies.loot"), "it lacks 'armies.loot'"),
        (lambda _, arrays: arrays.update({"cities.owner": np.zeros(1, np.int8)}), "wrong shape"),
        (lambda _, arrays: arrays.update({"clock.step": arrays["clock.step"] / 1}), "or type"),
        (first("cities.owner", 3), "cities.owner has a value out of range"),
        (first("cities.owner", -1), "neither a city nor an event tile"),
        (first("armies.target", 15 * 15), "armies.target has a value out of range"),
        (first("armies.departure_second", 10**6), "arrives before it leaves"),
        (first("stocks.until", 0), "stocks.until has a value out of range"),
        (first("stocks.until", 40), "stocks has rows that overlap"),
        (first("journal.subject", 1), "journal.subject has a value out of range"),
        (first("journal.step", 9), "journal is not in order"),
        (without_a_row("clock"), "clock does not list each step"),
        (without_a_row("garrisons"), "garrisons and cities differ"),
        (without_a_row("standings"), "standings lacks a player"),
        (lambda header, _: header.update(steps=10**12), "pass the limit"),
        (lambda header, _: header.update(turns=1), "actions.turn has a value out of range"),
        (lambda header, _: header.update(turns=10**8), "more turns than its cities can have"),
        (lambda header, _: header["players"][0].update(nation="elves"), "unknown nation"),
        (lambda header, _: header.pop("seed"), "seed: this key is required"),
    ],
)
def test_tables_that_do_not_hang_together_are_refused(saved, tmp_path, change, message):
    with pytest.raises(InputError, match=f"changed: damaged: .*{message}"):
        Replay.load(rewrite(saved, tmp_path / "changed", change))


def test_folders_that_share_a_path_never_overwrite(tmp_path):
    (tmp_path / "game-00007-win.replay").write_text("mine")
    one, other = ReplayFolder(tmp_path), ReplayFolder(tmp_path)
    names = [folder.add(brawl_replay()).name for folder in (one, other, one)]
    assert names == ["game-00008.replay", "game-00009.replay", "game-00010.replay"]
    assert (tmp_path / "game-00007-win.replay").read_text() == "mine"


def test_a_failed_write_leaves_no_file_in_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 5000)
    with pytest.raises(InputError, match="pass the limit"):
        ReplayFolder(tmp_path).add(brawl_replay())
    assert list(tmp_path.iterdir()) == []
