"""The trainer as a Stable-Baselines3 algorithm."""

from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback, CheckpointCallback
from support.runs import curves

import fiefdom


class Watcher(BaseCallback):
    def __init__(self, stop_at=None):
        super().__init__()
        self.events, self.stop_at = [], stop_at

    def _on_training_start(self):
        self.events.append(isinstance(self.model, BaseAlgorithm) and self.locals["total_timesteps"])

    def _on_step(self):
        self.logger.record("mine/rows", len(self.locals["rewards"]))
        return self.n_calls != self.stop_at

    def _on_rollout_end(self):
        self.events.append(self.num_timesteps)

    def _on_training_end(self):
        self.events.append("end")


def test_a_callback_sees_each_step_logs_and_changes_no_result(quick, trained, tmp_path):
    run = quick(tmp_path, callback=(watcher := Watcher()))
    assert (watcher.events, watcher.n_calls) == ([128, 64, 128, "end"], 32)
    assert curves(tmp_path)["mine/rows"] == {64: 4, 128: 4}
    assert run.policy.read_bytes() == trained.policy.read_bytes()


def test_a_callback_stops_the_run_at_its_last_whole_update(quick, tmp_path):
    assert quick(tmp_path, callback=Watcher(stop_at=20)).steps == 64
    assert quick(tmp_path, resume=True).steps == 128


def test_the_librarys_callbacks_evaluate_and_save_policies_that_play(quick, tiny, tmp_path):
    env = fiefdom.sb3_vec_env(tiny, 2, "idle")
    scoring = MaskableEvalCallback(env, eval_freq=16, best_model_save_path=str(tmp_path), verbose=0)
    quick(tmp_path, network="memory", callback=[scoring, CheckpointCallback(16, tmp_path / "kept")])
    assert list(curves(tmp_path)["eval/mean_ep_length"].values()) == [12, 12]
    for saved in ("best_model", "kept/rl_model_128_steps.zip"):
        assert fiefdom.evaluate(tmp_path / saved, tiny, "idle", 2).illegal_actions == 0
