import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import fiefdom
from fiefdom.arena.ladders import protocols
from fiefdom.arena.ladders.protocols import LADDER_V0
from fiefdom.arena.ladders.scores import score_interval
from fiefdom.cli.main import app
from fiefdom.engine.state.seeds import Purpose, derive_seed

REALMS = Path(__file__).parents[1] / "support" / "realms.yaml"
TRIO = {"players": 3, "nations": ["rich"] * 3}


def benchmark(agents="idle", games=36, overrides=TRIO, **options):
    return fiefdom.benchmark(agents, REALMS, games=games, overrides=overrides, workers=1, **options)


def test_the_protocol_never_changes():
    bots = ["random", "rule", "rusher", "boomer", "turtle", "veteran"]
    result = benchmark(games=3)
    assert (LADDER_V0.name, LADDER_V0.games) == ("ladder-v0", 6000)
    digests = {name: fiefdom.load_scenario(name).digest for name in LADDER_V0.scenarios}
    assert digests == {"duel-v0": "f5de07f78bfe1fea", "skirmish-v0": "91ea263f7ec22ce5"}
    assert [rung.name for rung in result.ladder] == [f"{bot}-v0" for bot in bots]
    assert [game.seed for game in result.rows[::15]] == [5584942405780732, 5120816372925109]


def test_each_map_is_played_from_each_seat_and_no_other_purpose_can_draw_it():
    result = benchmark("me=idle", games=19)
    assert result.games == len(result.rows) == 2 * 3 * 6
    for number, game in enumerate(result.rows):
        assert [seat.agent == "me" for seat in game.seats] == [n == number % 3 for n in range(3)]
        assert game.seed == result.rows[number - number % 3].seed
    assert len({game.seed for game in result.rows}) == len(result.rows) / 3
    ranges = {purpose: derive_seed(purpose, 0) >> 50 for purpose in Purpose}
    assert len(set(ranges.values())) == len(Purpose)
    assert {game.seed >> 50 for game in result.rows} == {ranges[Purpose.BENCHMARK]}


def test_the_score_is_the_mean_outcome_against_the_ladder_alone():
    result = benchmark("me=random", also="idle")
    own = [seat.outcome for game in result.rows for seat in game.seats if seat.agent == "me"]
    assert result.score == pytest.approx(np.mean(own[:-6]))
    assert result.score == pytest.approx(np.mean([rung.score for rung in result.ladder]))
    assert [(one.label, one.score, one.win_rate) for one in result.also] == [("idle", 1, 1)]
    alone = benchmark("random")
    assert (alone.score, alone.score_low) == (result.score, result.score_low)


def test_the_duels_few_starts_are_met_in_training_too():
    duel = fiefdom.load_scenario("duel")

    def starts(purpose):
        worlds = (fiefdom.World(duel, seed=derive_seed(purpose, 0, game)) for game in range(200))
        return {world.view(0).city.place for world in worlds}

    assert starts(Purpose.BENCHMARK) == starts(Purpose.PLAY)
    assert len(starts(Purpose.PLAY)) == 24


def test_seeds_that_disagree_widen_the_interval():
    result = benchmark(["idle", "rule"], games=180)
    idle, rule = result.runs
    assert idle == benchmark("idle", games=180).runs[0]
    assert result.score == pytest.approx((idle.score + rule.score) / 2)
    assert result.score_low <= idle.score_low < idle.score_high < rule.score_low
    assert rule.score_high <= result.score_high


def test_only_its_own_scenarios_with_the_full_count_of_games_are_standard(monkeypatch):
    monkeypatch.setattr(protocols, "LADDER_V0", LADDER_V0._replace(games=12))
    standard = fiefdom.benchmark("idle", "duel", workers=1)
    assert (standard.protocol, standard.standard, standard.deviations) == ("ladder-v0", True, [])
    assert standard.scenario_digest == fiefdom.load_scenario("duel").digest
    assert standard.version == fiefdom.__version__
    disguised = fiefdom.load_scenario("duel").model_copy(update={"map_size": 31})
    for scenario, games, cause in (("duel", 24, "24 games"), (disguised, 12, "not have the rules")):
        result = fiefdom.benchmark("idle", scenario, games=games, workers=1)
        assert (result.protocol, result.standard) == ("ladder-v0 (modified)", False)
        assert [cause in deviation for deviation in result.deviations] == [True]


def test_the_command_marks_a_short_run_and_prints_the_functions_json():
    words = ["benchmark", "idle", "--scenario", str(REALMS), "--games", "4", "--workers", "1"]
    assert "NOT THE STANDARD PROTOCOL" in CliRunner().invoke(app, words).stdout
    printed = json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)
    assert printed == benchmark(games=4, overrides=None).to_json()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"agents": ["idle", "again=idle"]}, "the same agent"),
        ({"agents": []}, "name at least one"),
        ({"games": 0}, "games is a whole number"),
        ({"agents": ["idle", "rule"], "games": 10**6}, "ask for fewer games"),
        ({"overrides": {"players": 1}}, "one seat"),
    ],
)
def test_bad_input_is_refused(options, cause):
    with pytest.raises(fiefdom.InputError, match=cause):
        benchmark(**options)


@pytest.mark.slow
def test_an_agent_that_fails_gets_an_error_and_no_score(tmp_path):
    (tmp_path / "agent.py").write_text("class Bot:\n    def act(self, *seen): return 1 / 0\n")
    with pytest.raises(fiefdom.InputError, match=r"mine, in game seed \d+: .*ZeroDivisionError"):
        benchmark(f"mine={tmp_path}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runs", "maps", "mean", "spread"),
    [
        (1, 500, 0.0, 0.0),
        (1, 10, 0.0, 0.0),
        (1, 125, 0.995, 0.0),  # it hardly ever loses
        (3, 125, 0.2, 0.0),
        (3, 125, 0.2, 0.1),
        (10, 125, 0.2, 0.1),
    ],
)
def test_the_interval_covers_the_true_score(runs, maps, mean, spread):
    """Runs differ in skill, rungs in strength, and all runs share each map's luck."""
    random, covered = np.random.default_rng(0), 0
    rungs = np.linspace(-0.5, 0.5, 6)[:, None] * (1 - mean)
    for _ in range(1000):
        skill = random.normal(mean, spread, (runs, 1, 1))
        shared, own = random.uniform(-1, 1, (6, maps)), random.uniform(-1, 1, (runs, 6, maps))
        luck = np.where(random.random((6, maps)) < 0.5, shared, own)
        low, high = score_interval(np.where(luck < skill + rungs, 1.0, -1.0))
        covered += low <= mean <= high
    print(f"{runs} runs, {maps} maps: {covered / 1000:.1%}")
    assert 930 < covered < 1000


def test_the_interval_covers_too_seldom_when_a_few_runs_fail_outright():
    """The manual says so: five runs include no failure a third of the time."""
    random, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        skill = np.where(random.random((5, 1, 1)) < 0.2, -0.6, 0.4)
        low, high = score_interval(np.where(random.uniform(-1, 1, (5, 6, 125)) < skill, 1.0, -1.0))
        covered += low <= 0.2 <= high
    print(f"5 runs, of which one in five fails: {covered / 1000:.1%}")
    assert covered / 1000 == pytest.approx(1 - 0.8**5, abs=0.05)
