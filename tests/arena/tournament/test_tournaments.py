import csv
import html
import json
import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fiefdom import InputError, load_scenario, match, open_results, tournament, watch
from fiefdom.arena.intervals import outcome_interval
from fiefdom.arena.stores import claim_folder
from fiefdom.arena.tournament.rows import SeatRecord
from fiefdom.arena.tournament.runner import rank_forfeits_last

TESTS = Path(__file__).parents[2]
BRAWL = TESTS / "envs" / "brawl.yaml"
SHORT = {"ending.steps": 60}
FILE = "results.sqlite"


def play(agents=("rule", "random", "idle"), games=8, scenario="duel", **changes):
    return tournament(agents, scenario, games, **{"workers": 1, "overrides": SHORT} | changes)


def play_and_count(*arguments, **changes):
    """The tournament, and how many of its games were played just now."""
    done = []
    result = play(*arguments, **changes, progress=lambda count, _: done.append(count))
    return result, done[-1] - done[0]


def query(folder, statement):
    with closing(sqlite3.connect(folder / FILE)) as database, database:
        return database.execute(statement).fetchall()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_standings_add_up_and_put_the_stronger_first():
    result = play(["idle", "rule"], 20, overrides=None)
    best, worst = result.standings
    assert (best.agent, best.games, best.win_rate, best.mean_outcome) == ("rule", 20, 1, 1)
    assert (worst.agent, worst.games, worst.win_rate, worst.forfeits) == ("idle", 20, 0, 0)
    assert best.rating > worst.rating
    assert result.win_matrix == [[None, 1], [0, None]]
    assert [(seat["games"], seat["win_rate"]) for seat in result.by_seat] == [(20, 0.5)] * 2
    # On every map a seat is won once and lost once, so only the two added maps give any spread.
    low, high = outcome_interval([1, -1] * 10, [n // 2 for n in range(20)])
    assert {(one["mean_outcome_low"], one["mean_outcome_high"]) for one in result.by_seat} == {
        (low, high)
    }
    assert sum(nation["games"] for nation in result.by_nation) == 40
    assert sum(result.endings.values()) == len(result.rows) == result.games == 20
    for length in result.lengths:
        inside = [length["steps_from"] <= row.steps <= length["steps_to"] for row in result.rows]
        assert length["games"] == sum(inside)
    json.dumps(result.to_json(), allow_nan=False)


def test_a_game_is_the_match_of_its_seed_and_seats():
    for row in play(games=4).rows:
        game = match([seat.agent for seat in row.seats], "duel", row.seed, overrides=SHORT)
        by_seat = sorted(game.standings, key=lambda one: one.player)
        assert (row.ending, row.steps) == (game.ending, game.steps)
        assert [(seat.nation, seat.rank, seat.points) for seat in row.seats] == [
            (one.nation, one.rank, one.points) for one in by_seat
        ]


def test_with_more_seats_every_entrant_gets_the_same_nations():
    rows = play(games=6, scenario="skirmish", overrides={"ending.steps": 3}).rows
    rule, random, idle = (
        sorted(seat.nation for row in rows for seat in row.seats if seat.agent == agent)
        for agent in ("rule", "random", "idle")
    )
    assert rule == random == idle
    assert len(set(rule)) == 3


def test_neither_labels_nor_their_order_change_the_games():
    def unlabelled(result):
        return [(row.id, [seat[1:] for seat in row.seats]) for row in result.rows]

    assert unlabelled(play(["a=idle", "b=random-v0", "c=rule"])) == unlabelled(play())


@pytest.mark.parametrize(("scenario", "overrides"), [("duel", SHORT), (BRAWL, None)])
def test_stored_actions_replay_to_the_stored_result(tmp_path, scenario, overrides):
    rows = play(scenario=scenario, overrides=overrides, out=tmp_path).rows
    assert scenario == "duel" or any(seat.cities == 0 for row in rows for seat in row.seats)
    with open_results(tmp_path) as results:
        assert results.games() == {row.id: row for row in rows}
        for row in rows:
            replay = results.replay(row.id)
            assert replay.header.ending == row.ending
            assert replay.series("points")[-1].tolist() == [s.points for s in row.seats]
            assert [(s.label, s.rank, s.outcome) for s in replay.header.players] == [
                (s.agent, s.rank, s.outcome) for s in row.seats
            ]


def test_a_stored_game_is_found_by_the_start_of_its_id(tmp_path):
    rows = play(out=tmp_path).rows
    with open_results(tmp_path / FILE) as results:
        assert [results.game(row.id[:8]) for row in rows] == rows
        for start, message in [("x", "no game 'x'"), ("%", "no game"), ("", "12 games whose")]:
            with pytest.raises(InputError, match=message):
                results.game(start)


def test_a_game_that_no_longer_ends_as_it_did_is_not_passed_off_as_itself(tmp_path):
    game = play(out=tmp_path).rows[0].id
    query(tmp_path, "UPDATE seats SET points = points + 1")
    with open_results(tmp_path) as results, pytest.raises(InputError, match="no longer plays"):
        results.replay(game)


def test_the_first_format_still_opens():
    with open_results(TESTS / "samples" / "tournament-v1.sqlite") as results:
        games = results.games()
        assert (results.seed, results.scenario.players) == (1, 2)
        assert len(games) == 4
        for game in games.values():
            assert {seat.agent for seat in game.seats} == {"rule", "random"}
            assert len(results.actions(game.id)) == 2 * game.steps == 120


@pytest.mark.slow
def test_only_games_that_are_not_stored_are_played(tmp_path):
    pair = ["rule", "random"]
    assert play_and_count(pair, 4, out=tmp_path)[1] == 4
    assert play_and_count(pair, 4, out=tmp_path)[1] == 0
    assert play_and_count(pair, 10, out=tmp_path)[1] == 6
    assert play_and_count([*pair, "idle"], 20, out=tmp_path) == (play(games=20), 20)
    fewer, played = play_and_count(["new=idle", "rule"], 10, out=tmp_path)
    assert ({one.agent for one in fewer.standings}, played) == ({"new", "rule"}, 0)
    assert fewer == play(["new=idle", "rule"], 10)
    assert query(tmp_path, "SELECT count(*) FROM seats") == [(60,)]


@pytest.mark.slow
def test_an_edited_agent_is_a_new_entrant_and_a_forfeit_ranks_last(tmp_path):
    bot, out = tmp_path / "bot" / "agent.py", tmp_path / "out"
    bot.parent.mkdir()
    bot.write_text("class Bot:\n    def act(self, seen, mask):\n        return print('hi') or 0\n")
    entrants = [f"../mine:1={bot.parent}", "idle"]
    before = play(entrants, 2, out=out)
    assert [row.seats[0].rank for row in before.rows] == [1, 1]  # both only wait
    [log] = (out / "logs").glob("mine-1-*.log")
    assert log.read_text().split().count("hi") == 2 * 60

    bot.write_text("class Bot:\n    def act(self, seen, mask):\n        return 1 / 0\n")
    after, played = play_and_count(entrants, 2, out=out)
    assert played == 2
    assert [(one.agent, one.forfeits, one.win_rate) for one in after.standings] == [
        ("idle", 0, 1),
        ("../mine:1", 2, 0),
    ]
    [cause] = after.forfeit_causes
    assert (cause["agent"], cause["games"]) == ("../mine:1", 2)
    assert "ZeroDivisionError" in cause["cause"]
    assert cause["example"] in {row.id for row in after.rows}
    stored = query(out, "SELECT rank, outcome, forfeit FROM seats WHERE forfeit IS NOT NULL")
    assert stored == [(2, -1, cause["cause"])] * 2


FICKLE = """import os, pathlib, time
class Bot:
    def act(self, seen, mask):
        file = pathlib.Path(os.environ["DEEDS"])
        deed, _, rest = file.read_text().partition(";")
        file.write_text(rest)
        exec(deed)
        return 0
"""


@pytest.fixture
def fickle(tmp_path, monkeypatch):
    """Play one-step games of an agent that does a deed at each move, and stays the same entrant."""
    folder = tmp_path / "bot"  # a lone file would be tried out first, in a process of its own
    folder.mkdir()
    (folder / "agent.py").write_text(FICKLE)
    monkeypatch.setenv("DEEDS", str(tmp_path / "deeds"))
    entrants, out = [folder, "idle"], tmp_path / "out"

    def run(*deeds, games=2, **changes):
        (tmp_path / "deeds").write_text(";".join(deeds))
        changes |= {"out": out, "overrides": {"ending.steps": 1}}
        result, played = play_and_count(entrants, games, **changes)
        assert query(out, "SELECT count(*) FROM seats") == [(2 * games,)]
        return {"forfeits": sum(one.forfeits for one in result.standings), "played": played}

    return run


@pytest.mark.slow
def test_a_game_that_the_time_limit_decides_follows_the_limit(fickle, tmp_path):
    slow = "time.sleep(0.3)"
    assert fickle("", slow, move_seconds=60) == {"forfeits": 0, "played": 2}
    assert fickle(move_seconds=30) == {"forfeits": 0, "played": 0}
    assert fickle("", "time.sleep(99)", move_seconds=0.25)["forfeits"] >= 1
    [(lost,), *_] = query(tmp_path / "out", "SELECT game FROM seats WHERE forfeit IS NOT NULL")
    page = watch(tmp_path / "out", lost, open_browser=False).page
    assert fickle(move_seconds=0.25)["played"] == 0
    assert fickle(slow, move_seconds=60)["forfeits"] == 0
    assert not page.exists()


@pytest.mark.slow
def test_a_forfeit_is_played_again_once_its_cause_may_have_passed(fickle, tmp_path, monkeypatch):
    deeds = "os.newer_function()", "import not_installed", "raise MemoryError", "os._exit(9)"
    assert fickle(*deeds, games=4) == {"forfeits": 4, "played": 4}
    assert fickle(games=4) == {"forfeits": 1, "played": 3}
    (tmp_path / "site" / "library-2.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert fickle(games=4) == {"forfeits": 0, "played": 1}


def test_the_first_format_resumes_and_only_its_forfeits_are_played_again(tmp_path):
    shutil.copyfile(TESTS / "samples" / "tournament-v1.sqlite", tmp_path / FILE)
    with open_results(tmp_path) as results:
        terms = {"scenario": results.scenario, "seed": 1, "overrides": None, "out": tmp_path}
        stored = results.games()
    query(tmp_path, "UPDATE seats SET forfeit = 'took over 1 s for a move' WHERE rowid = 1")
    result, played = play_and_count(["rule", "random"], 4, **terms)
    assert ({row.id: row for row in result.rows}, played) == (stored, 1)


def test_games_of_other_rules_are_kept_and_reported_but_never_joined_by_new_ones(tmp_path):
    pair = ["rule", "random"]
    ids = [row.id for row in play(pair, 8, out=tmp_path).rows]
    query(tmp_path, "UPDATE games SET seed = seed + 1")  # so a seed gives another game than it did
    query(tmp_path, "UPDATE seats SET forfeit = 'its process ended' WHERE rowid = 1")
    query(tmp_path, "DROP TABLE terms")
    before = contents(tmp_path)
    for more in [(pair, 10), (["rule", "idle"], 2)]:
        with pytest.raises(InputError, match=r"no longer play as they did.*use a new folder"):
            play(*more, out=tmp_path)
    assert contents(tmp_path) == before
    result, played = play_and_count(pair, 8, out=tmp_path)
    assert ([row.id for row in result.rows], played) == (ids, 0)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["duel", "skirmish"])
def test_the_report_leads_from_each_pair_to_a_game_of_each_result(tmp_path, scenario):
    out = tmp_path / "ann's $cup"
    result = play(["a/b=rule", "c:d=random", "idle"], scenario=scenario, out=out)
    report, games = (out / "report.html").read_text("utf-8"), {row.id: row for row in result.rows}

    def results(game, *pair):
        own, other = ([seat.rank for seat in game.seats if seat.agent == one] for one in pair)
        return {"level" if a == b else f"{pair[a > b]} ahead" for a in own for b in other}

    for places in [(1, 2), (1, 3), (2, 3)]:
        pair = [result.standings[place - 1].agent for place in places]
        anchor = "pair-{}-{}".format(*places)
        assert report.count(f'href="#{anchor}"') == 2
        section = re.search(f'id="{anchor}".*?</dl>', report, re.DOTALL)[0]
        shown = dict(
            re.findall("<span>(.*?)</span> <code.*?>(.*?)</code>", re.sub("</?bdi>", "", section))
        )
        assert shown.keys() == set().union(*(results(game, *pair) for game in result.rows))
        for outcome, command in shown.items():
            *words, game = shlex.split(html.unescape(command))
            assert words == ["fiefdom", "watch", str(out), "--game"]
            assert outcome in results(games[game], *pair)
    page = watch(out, game, open_browser=False).page
    play(["a/b=rule", "c:d=random", "idle"], scenario=scenario, out=out)
    assert f'href="{page.name}"' in (out / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_a_misspelt_class_is_refused_and_never_forfeits(tmp_path):
    (tmp_path / "bot.py").write_text("class Bot:\n    act = print\n")
    with pytest.raises(InputError, match=r"unknown entrant.*did you mean 'Bot'"):
        play([f"{tmp_path / 'bot.py'}:Bott", "idle"], out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("forfeits", "ranks", "outcomes"),
    [
        ([0], [4, 1, 1, 3], [-1, 2 / 3, 2 / 3, -1 / 3]),
        ([0, 1], [4, 4, 1, 2], [-2 / 3, -2 / 3, 1, 1 / 3]),
        ([0, 1, 2, 3], [4, 4, 4, 4], [0, 0, 0, 0]),
    ],
)
def test_forfeits_share_last_place_and_the_others_keep_their_order(forfeits, ranks, outcomes):
    seats = [SeatRecord("", "", "", rank, 0, 0, 0, 0, None) for rank in (1, 2, 2, 4)]
    ranked = rank_forfeits_last(seats, dict.fromkeys(forfeits, "why"))
    assert [seat.rank for seat in ranked] == ranks
    assert [seat.outcome for seat in ranked] == pytest.approx(outcomes)


def test_names_stay_text_in_every_file(tmp_path):
    labels = ["@SUM(A1);+1", "x'); DROP TABLE games; <script>", "red\x1b[31m"]
    specs = [
        f"{label}={bot}" for label, bot in zip(labels, ["rule", "random", "idle"], strict=True)
    ]
    play(specs, out=tmp_path)
    assert set(query(tmp_path, "SELECT label FROM entrants")) == {
        (labels[0],),
        (labels[1],),
        ("red\\x1b[31m",),
    }
    with (tmp_path / "games.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 2 * 12
    assert {row["agent"] for row in rows} == {"'@SUM(A1);'+1", labels[1], "red\\x1b[31m"}
    assert "games; &lt;script&gt;" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_nations_name_is_no_formula_either(tmp_path):
    game = load_scenario("duel").game.model_dump()
    game["nations"] = {"@home": next(iter(game["nations"].values()))}
    play(scenario=load_scenario("duel").model_dump() | {"game": game}, out=tmp_path)
    with (tmp_path / "games.csv").open(encoding="utf-8", newline="") as file:
        assert {row["nation"] for row in csv.DictReader(file)} == {"'@home"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"agents": ["rule"]}, "two or more agents"),
        ({"agents": ["a=rule", "b=rule-v0"]}, "a and b are the same agent"),
        ({"agents": ["a=rule", "a=idle"]}, "duplicate label a"),
        ({"agents": ["rule", "rnadom"]}, "did you mean 'random'"),
        ({"agents": ["rule"] * 257}, "at most 256 entrants"),
        ({"games": 0}, "games is a whole number"),
        ({"workers": 0}, "workers is a whole number"),
        ({"workers": None, "cluster": ""}, "address"),
        ({"cluster": ""}, "not both"),
        ({"move_seconds": float("nan")}, "move_seconds must be over 0"),
        ({"overrides": {"ending.steps": None}}, "no step limit"),
        ({"scenario": "skirmish", "overrides": {"players": 1}}, "one seat"),
    ],
)
def test_bad_input_is_refused_before_the_folder_is_made(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        play(**changes, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("changes", [{"seed": 1}, {"overrides": {"ending.steps": 61}}])
def test_a_folder_of_a_different_tournament_is_left_alone(tmp_path, changes):
    play(out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="holds a different tournament"):
        play(**changes, out=tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", [FILE, "games.csv", "report.html"])
def test_a_strangers_file_is_left_alone(tmp_path, name):
    (tmp_path / name).write_bytes(b"precious")
    with pytest.raises(InputError, match=name):
        play(out=tmp_path)
    with pytest.raises(InputError, match="cannot write"):
        play(out=tmp_path / name)
    assert contents(tmp_path) == {name: b"precious"}


def test_another_database_and_a_newer_format_are_refused(tmp_path):
    query(tmp_path, "CREATE TABLE recipes (name)")
    with pytest.raises(InputError, match="not a Fiefdom tournament file"):
        play(out=tmp_path)
    play(out=tmp_path / "new")
    query(tmp_path / "new", "UPDATE tournament SET value = '2' WHERE key = 'version'")
    with pytest.raises(InputError, match="a newer Fiefdom"):
        play(out=tmp_path / "new")


def test_a_folder_that_is_being_written_is_refused(tmp_path):
    with claim_folder(tmp_path), pytest.raises(InputError, match="another process"):
        play(out=tmp_path)
    assert play(out=tmp_path).games == 12
