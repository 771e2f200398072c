import csv
import itertools
import json
import subprocess
import sys
import time
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numba
import numpy as np
import pytest
import torch
from numba.core.event import install_timer
from support.runs import curves, same_tensors
from typer.testing import CliRunner

import fiefdom
from fiefdom import InputError
from fiefdom.agents.policies.weights import read_tensors
from fiefdom.agents.seating import Seating
from fiefdom.arena.evaluation import evaluate
from fiefdom.cli.main import app
from fiefdom.configs.catalogue import shipped
from fiefdom.envs.single_agent import SingleAgentBatch
from fiefdom.training import learner as learning
from fiefdom.training.learner import PPOLearner
from fiefdom.training.rollouts.growth import GrowthTerms, standings
from fiefdom.training.run.checkpoints import extended
from fiefdom.training.run.folder import RunFolder
from fiefdom.training.run.plan import RunTotals
from fiefdom.training.run.settings import load_settings, usual_preset

SAMPLES = Path(__file__).parents[1] / "samples"


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_training_learns_to_spend_on_what_scores(quick, trained, tiny, tmp_path):
    class Builder:
        """Builds the shrine to level 4 of 5, so only a player that wastes nothing beats it."""

        built = 0

        def act(self, observation, action_mask):
            self.built += 1
            return "upgrade:shrine" if self.built <= 4 else "wait"

    settings = {"ppo.num_envs": 32, "ppo.batch_size": 256, "ppo.learning_rate": 0.01}
    settings |= {"ppo.reward": "shaped", "ppo.growth_weight": 0, "ppo.n_epochs": 4}
    run = quick(tmp_path, opponent=Builder, steps=20_000, overrides=settings, games=100)
    assert evaluate(trained.out, tiny, Builder, 100).win_rate < 0.1
    assert run.evaluation.win_rate > 0.9
    assert run.evaluation.illegal_actions == 0
    wins = list(curves(tmp_path)["games/win_rate"].values())
    assert wins[0] < 0.1 < 0.8 < wins[-1]


def test_growth_pays_the_rise_in_the_logarithm_of_worth(learner_of):
    games = learner_of(opponent="idle").games
    games.pay_growth(GrowthTerms(2))
    shrine = np.full(4, games.batch.action_names.index("upgrade:shrine"))
    paid = sum(games.play(shrine)[0] for _ in range(3))
    start = 10 + 10 / 2  # the base, and an income that is half of a typical city's
    assert paid == pytest.approx(2 * np.log((start + 3) / start))


def test_aggression_adds_loot_and_captures_to_worth():
    env = fiefdom.BatchEnv("duel", bots={"player_1": "rusher"})
    env.reset(0)
    loot, captures = map(env.counter_names.index, ("resources_looted", "cities_captured"))
    while not env.step([[0]]).world_done[0]:
        pass
    counters, rusher = (
        env.counters(all_seats=True)[0, 1],
        (np.zeros(2, np.int64), np.ones(2, np.int64)),
    )
    calm, fierce = np.exp(standings(env.seating.worlds, rusher, np.array([0, 0.5])))
    assert counters[[loot, captures]].all()
    assert fierce - calm == pytest.approx(
        0.5 * (20 * counters[loot] / 400 + 40 * counters[captures])
    )


def test_team_spirit_adds_the_points_of_allies_to_worth():
    env = fiefdom.BatchEnv("drill-ally")
    env.reset(0)
    seats = np.zeros(3, np.int64), np.arange(3)

    def gains():
        worths = (standings(env.seating.worlds, seats, np.zeros(3), one) for one in (0.5, 0))
        return np.subtract(*map(np.exp, worths))

    assert gains() == pytest.approx([0, 0, 0])
    invite, accept = map(env.action_names.index, ("invite:rival0", "accept:invitation0"))
    while not (step := env.step([[invite, 0, 0]])).masks[0, 1:, accept].any():
        pass
    env.step([[0, accept * step.masks[0, 1, accept], 0]])
    assert gains() == pytest.approx([0, 0.5, 0])  # the builder has a point, for its wonder


def test_a_seed_and_a_count_of_steps_fix_the_policy(quick, trained, tmp_path):
    assert quick(tmp_path / "same").policy.read_bytes() == trained.policy.read_bytes()
    assert quick(tmp_path / "other", seed=2**40).policy.read_bytes() != trained.policy.read_bytes()


def test_the_result_counts_whole_updates_and_is_kept_beside_the_policy(quick, tiny, tmp_path):
    run = quick(tmp_path, steps=129)
    assert (run.steps, run.updates) == (3 * 64, 3)
    assert 4 * (48 // 13) <= run.episodes <= 4 * (48 // 13 + 1)  # 12 steps, and one to start anew
    assert json.loads((tmp_path / "result.json").read_text()) == run.to_json()
    assert run.evaluation.rows == evaluate(tmp_path, tiny, "random", 4).rows


def test_a_budget_in_minutes_ends_with_the_update_that_spends_it(quick, tmp_path, monkeypatch):
    clock = SimpleNamespace(perf_counter=itertools.count(0, 25).__next__, time_ns=time.time_ns)
    monkeypatch.setattr(learning, "time", clock)
    monkeypatch.setattr(learning, "timing_compiles", lambda record: nullcontext())
    run = quick(tmp_path, steps=None, minutes=1)
    assert (run.updates, run.seconds) == (3, 75)


def test_tensorboard_gets_reward_wins_speed_and_the_mix_of_actions(trained):
    logged = curves(trained.out)
    for tag in ("games/reward", "games/win_rate", "time/steps_per_second", "actions/upgrade"):
        assert list(logged[tag]) == [64, 128]
    mix = [curve[128] for tag, curve in logged.items() if tag.startswith("actions/")]
    assert sum(mix) == pytest.approx(1)
    # The second update starts with half of the budget spent.
    ppo = load_settings()
    halfway = ppo.learning_rate * (1 + ppo.final_learning_share) / 2
    assert logged["train/learning_rate"] == pytest.approx({64: ppo.learning_rate, 128: halfway})


def test_the_curve_has_a_row_for_each_update_until_it_must_be_thinned(trained):
    with (trained.out / "curve.csv").open() as file:
        rows = list(csv.DictReader(file))
    wins = curves(trained.out)["games/win_rate"]
    assert {int(row["steps"]): float(row["win_rate"]) for row in rows} == pytest.approx(
        wins, abs=1e-4
    )
    curve = []
    for updates in range(1, 1002):
        curve = extended(curve, RunTotals(updates=updates), {})
    assert [point["updates"] for point in curve] == [*range(8, 1001, 8), 1001]


def test_ppo_keys_reach_ppo_and_others_the_scenario(learner_of):
    games = learner_of(overrides={"ppo.gamma": 0.5, "ending.steps": 2}).games
    discounts = [games.play(np.zeros(4, np.int64))[1].tolist() for _ in range(2)]
    assert discounts == [[0.5] * 4, [0] * 4]


def test_the_shaping_is_that_of_an_environment_with_the_same_discount(learner_of, tiny):
    games = learner_of(overrides={"ppo.gamma": 0.5, "ppo.reward": "shaped"}).games
    env = SingleAgentBatch(tiny, 4, "random", shaping_gamma=0.5)
    env.reset(0)
    for _ in range(15):
        actions = env.sample_actions()
        paid = games.play(actions.ravel())[0]
        assert paid == pytest.approx(env.step(actions).rewards.ravel(), abs=1e-6)


@pytest.mark.parametrize("name", shipped("preset"))
def test_a_shipped_preset_loads_and_serves_the_scenario_of_its_name(name):
    assert load_settings(name).name == name
    if name in shipped("scenario"):
        assert usual_preset(fiefdom.load_scenario(name, {"ending.steps": 7})) == name


def test_a_fault_in_a_preset_file_is_blamed_on_its_line(tmp_path):
    (tmp_path / "mine.yaml").write_text("n_epochs: 3\ngamma: 2\n")
    with pytest.raises(InputError, match=r"mine\.yaml, line 2: gamma"):
        load_settings(tmp_path / "mine.yaml")


def test_an_earlier_run_is_replaced_only_when_asked(quick, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    quick(tmp_path)
    before = files_of(tmp_path)
    with pytest.raises(InputError, match="holds an earlier run"):
        quick(tmp_path)
    assert files_of(tmp_path) == before
    quick(tmp_path, steps=1, overwrite=True)
    assert RunFolder(tmp_path).load().counters.steps == 64
    assert list(curves(tmp_path)["actions/wait"]) == [64]
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "name", ["policy.safetensors", "checkpoint.safetensors", "result.json", "curve.csv"]
)
def test_overwriting_a_run_spares_other_files_by_its_names(quick, tmp_path, name):
    (tmp_path / name).write_text("precious")
    with pytest.raises(InputError, match=f"{name} exists and is not"):
        quick(tmp_path, overwrite=True)
    assert files_of(tmp_path) == {tmp_path / name: b"precious"}


def test_two_runs_cannot_share_a_folder(quick, tmp_path, monkeypatch):
    save_result = RunFolder.save_result

    def start_others(folder, result):
        monkeypatch.undo()
        for how in ("resume", "overwrite"):
            with pytest.raises(InputError, match="another process"):
                quick(tmp_path, **{how: True})
        save_result(folder, result)

    monkeypatch.setattr(RunFolder, "save_result", start_others)
    assert quick(tmp_path).steps == 128
    assert (tmp_path / "result.json").exists()


def test_runs_without_a_folder_each_get_a_new_one(quick, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [quick(None).out for _ in range(2)] == [Path("runs/tiny-1"), Path("runs/tiny-2")]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"device": "gpu"}, "device 'gpu' cannot be used"),
        ({"device": "cuda:99"}, "device 'cuda:99' cannot be used"),
        ({"device": "meta"}, "device 'meta' cannot be used"),
        ({"minutes": 1}, "either minutes or steps"),
        ({"steps": 0}, "steps: should be greater"),
        ({"steps": None, "minutes": float("nan")}, "minutes: should be a finite"),
        ({"seed": -1}, "a seed is a whole number"),
        ({"games": 0}, "games: should be greater"),
        ({"opponent": "randon"}, "did you mean 'random'"),
        ({"preset": "dual"}, "did you mean 'duel'"),
        ({"overrides": {"ppo.gama": 0.9}}, "did you mean 'gamma'"),
        ({"overrides": {"ppo": 1}}, "name one setting"),
        ({"overrides": {"ppo.forbid": ["atack:*"]}}, r"did you mean 'attack:\*'"),
        ({"overrides": {"ppo.forbid": ["*"]}}, "matches 'wait'"),
        ({"overrides": {"ppo.pool.size": 10**6}}, "200"),
        ({"init": "random"}, "use --imitate"),
        ({"imitate": "rul"}, "did you mean 'rule'"),
        ({"overrides": {"ppo.n_steps": 10**9}}, "1048576"),
        ({"overrides": {"ppo.n_steps": 10**6, "ppo.num_envs": 10**6}}, "GiB of memory"),
        ({"overrides": {"ppo.learner_seats": 2}}, "leaves none of the 2 seats"),
        ({"network": "slot"}, "did you mean 'slots'"),
        ({"network": "nowhere.py"}, "no such Python file"),
        ({"overrides": {"ppo.network.kind": "module"}}, "--network FILE:CLASS"),
        ({"workers": 0}, "workers"),
        ({"overrides": {"ppo.network.hidden": [10**6]}}, "4096"),
        ({"overrides": {"ending.steps": None}}, "step"),
        ({"resume": True}, "choose one of"),
    ],
)
def test_bad_input_is_refused_before_an_earlier_run_is_removed(quick, tmp_path, changes, cause):
    (tmp_path / "policy.safetensors").write_text("earlier")
    with pytest.raises(InputError, match=cause):
        quick(tmp_path, overwrite=True, **changes)
    assert files_of(tmp_path) == {tmp_path / "policy.safetensors": b"earlier"}


def test_a_file_cannot_be_the_run_folder(quick, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot keep a run in"):
        quick(tmp_path / "file")


def test_a_run_that_diverges_keeps_its_last_sound_checkpoint(quick, tmp_path):
    with pytest.raises(InputError, match="diverged"):
        quick(tmp_path, overrides={"ppo.vf_coef": 1e300})
    assert all(tensor.isfinite().all() for tensor in RunFolder(tmp_path).load().state.values())


@pytest.mark.slow
def test_a_killed_run_resumes_with_its_pool_whole(tiny, tmp_path):
    settings = ["num_envs=4", "n_steps=16", "checkpoint_seconds=0"]  # it is often mid-write
    settings += ["pool.snapshot_steps=64", "pool.size=3", "network.hidden=[8]"]
    settings += ["pool.exploiter_share=0"]
    command = [sys.executable, "-m", "fiefdom", "train", tiny, "--opponent", "random"]
    command += ["--self-play"]
    command += ["--steps", "6400", "--out", tmp_path, *(f"--set=ppo.{one}" for one in settings)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        seen = next((line for line in process.stderr if line.startswith(" 2")), None)
        process.kill()
    assert seen
    before = RunFolder(tmp_path).load()
    killed = before.counters
    assert 1280 - 64 <= killed.steps < 6400
    (tmp_path / ".0123456789ab.part").touch()

    later = {"ppo.pool.snapshot_steps": 1000}
    run = fiefdom.train(out=tmp_path, resume=True, steps=killed.steps + 1, overrides=later, games=2)
    after = RunFolder(tmp_path).load()
    assert len(before.standings.snapshots) == 3
    assert same_tensors(before.pool, after.pool)
    assert before.standings.wins[0] != [0] * 5
    assert [row[:-1] for row in after.standings.wins[:-1]] == [
        row[:-1] for row in before.standings.wins[:-1]
    ]
    assert after.curve[:-1] == before.curve
    assert (run.updates, run.opponents) == (killed.updates + 1, ["random-v0"])
    assert not list(tmp_path.glob("*.part"))


def test_compiling_on_first_use_is_not_taken_from_the_budget(learner_of):
    learner, spans = learner_of(), []
    began = time.perf_counter()
    with learner._on_the_clock(), install_timer("numba:compile", spans.append):
        numba.njit(lambda: 1)()
    assert 0 < learner.counters.seconds < time.perf_counter() - began - spans[0] / 2


@pytest.mark.slow
def test_ctrl_c_inside_an_update_keeps_the_one_before(quick, trained, tmp_path, monkeypatch):
    train = PPOLearner.train

    def interrupted(learner, schedule):
        train(learner, schedule)
        if learner.counters.updates == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(PPOLearner, "train", interrupted)
        with pytest.raises(KeyboardInterrupt):
            quick(tmp_path / "cut")
    one_update = RunFolder(quick(tmp_path / "short", steps=64).out).load().state
    unchecked = {name: one for name, one in one_update.items() if not name.startswith("best.")}
    assert same_tensors(RunFolder(tmp_path / "cut").load().state, unchecked)
    assert fiefdom.train(out=tmp_path / "cut", resume=True, games=2).steps == trained.steps


@pytest.mark.slow
def test_a_resumed_run_keeps_its_optimiser_and_plays_new_games(quick, tmp_path, monkeypatch):
    seeds, start = [], Seating.start

    def spy(self, worlds, given, *args, **options):
        seeds.extend(given)
        start(self, worlds, given, *args, **options)

    monkeypatch.setattr(Seating, "start", spy)
    quick(tmp_path, games=1, overrides={"ppo.batch_size": 64, "ppo.checks": 0})
    first, seeds[:] = seeds[:-1], []  # the last is the evaluation's
    quick(tmp_path, games=1, steps=256, resume=True, preset=None)
    assert len(first) == len(seeds[:-1]) > 4
    assert not set(first) & set(seeds)
    assert RunFolder(tmp_path).load().state["step.0.bias"] == 4 * load_settings().n_epochs
    assert list(curves(tmp_path)["actions/wait"]) == [64, 128, 192, 256]
    seconds = {file.name.split(".")[3] for file in (tmp_path / "tensorboard").iterdir()}
    assert len(seconds) == 2  # or the files might be read in the wrong order


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("kind", ["mlp", "slots", "memory", "conv"])
def test_a_run_goes_on_between_a_gpu_and_the_cpu(quick, tmp_path, kind):
    quick(
        tmp_path, device="cuda", network=kind, self_play=True, overrides={"ppo.precision": "auto"}
    )
    for updates, device in enumerate(["cuda", "cpu", "cuda"], 1):
        before = RunFolder(tmp_path).load()
        steps = before.counters.steps + 1
        run = quick(tmp_path, device=device, steps=steps, resume=True, preset=None)
        assert run.updates == before.counters.updates + 1 > updates
        assert not same_tensors(before.state, RunFolder(tmp_path).load().state)


@pytest.mark.slow
def test_resuming_a_finished_run_says_so_and_trains_no_more(quick, tmp_path, capsys):
    before = quick(tmp_path).policy.read_bytes()
    assert quick(tmp_path, resume=True, progress=True).policy.read_bytes() == before
    assert "has spent its budget" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("changes", "what"),
    [
        ({"seed": 1}, "seed"),
        ({"self_play": True}, "--self-play"),
        ({"imitate": "idle"}, "--imitate"),
        ({"overrides": {"ending.steps": 9}}, "scenario"),
        ({"overrides": {"ppo.network.activation": "tanh"}}, "network"),
    ],
)
def test_a_resume_cannot_change_what_the_run_is(quick, trained, changes, what):
    with pytest.raises(InputError, match=f"cannot resume with another {what}"):
        quick(trained.out, resume=True, **changes)


def test_a_resume_needs_a_whole_checkpoint(quick, trained, tmp_path):
    with pytest.raises(InputError, match="needs --out"):
        quick(None, resume=True)
    with pytest.raises(InputError, match="nothing to resume"):
        quick(tmp_path, resume=True)
    whole = RunFolder(trained.out).checkpoint.read_bytes()
    RunFolder(tmp_path).checkpoint.write_bytes(whole[:-9])
    with pytest.raises(InputError, match="cut off"):
        quick(tmp_path, resume=True)


def test_a_checkpoint_from_other_features_is_refused(quick, trained, tiny, tmp_path):
    older = replace(RunFolder(trained.out).load(), names_digest="other")
    RunFolder(tmp_path).save(older, fiefdom.BatchEnv(tiny).task)
    with pytest.raises(InputError, match="features or actions have changed"):
        quick(tmp_path, resume=True)


@pytest.mark.parametrize("name", ["checkpoint-v1", "checkpoint-v1-self-play"])
def test_a_released_checkpoint_resumes_whole(learner_of, tmp_path, name):
    sample = SAMPLES / f"{name}.safetensors"
    RunFolder(tmp_path).checkpoint.write_bytes(sample.read_bytes())
    header, stored = read_tensors(sample, "checkpoint", 1)
    given = {"out": tmp_path, "scenario": None, "opponent": None, "preset": None, "resume": True}
    saved = learner_of(**given).checkpoint()
    found = saved.state | {f"pool.{name}": one for name, one in saved.pool.items()}
    for name, tensor in stored.items():
        assert torch.equal(found[name.replace("actor.", "")], tensor)
    assert torch.equal(saved.policy_weights["0.weight"], stored["weights.actor.0.weight"])
    assert (saved.curve, saved.plan.opponents) == (header["curve"], header["plan"]["opponents"])
    before = header["counters"]
    again = {"preset": "champion", "overrides": {"ppo.num_envs": 4}, "games": 2, "progress": False}
    run = fiefdom.train(out=tmp_path, resume=True, steps=before["steps"] + 1, **again)
    assert (run.updates, run.opponents) == (before["updates"] + 1, header["plan"]["opponents"])


def test_the_command_prints_the_evaluation_or_one_json_object(tiny, tmp_path):
    command = ["train", str(tiny), "--steps", "1", "--games", "2", "--out", str(tmp_path)]
    command += ["--opponent", "idle", "--opponent", "random", "--set", "ppo.num_envs=2"]
    assert "win rate" in CliRunner().invoke(app, command).stdout
    printed = json.loads(CliRunner().invoke(app, [*command, "--overwrite", "--json"]).stdout)
    assert printed["steps"] == 2 * load_settings().n_steps
    assert printed["opponents"] == printed["evaluation"]["against"] == ["idle-v0", "random-v0"]
