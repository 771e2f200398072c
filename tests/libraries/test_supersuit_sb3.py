import contextlib

import numpy as np
import supersuit

import fiefdom
from fiefdom.envs.adapters.supersuit import MaskableVecEnv


def test_maskable_ppo_trains_through_eliminations_and_its_zip_is_an_agent(train):
    run = train("supersuit_sb3.py --steps 5500 --envs 1 --games 1")
    assert run.steps_after_an_elimination
    assert "of 1 games against random" in run.output


def test_masks_come_from_supersuits_other_processes_too():
    game = fiefdom.parallel_env("duel", max_cycles=1)
    first = game.reset(seed=3)[1]["player_0"]["action_mask"]
    rows = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(game), 2, num_cpus=2)
    with contextlib.closing(MaskableVecEnv(rows)) as envs:
        envs.seed(3)
        envs.reset()
        assert envs.action_masks().shape == (4, len(first))
        assert (envs.action_masks()[0] == first).all()
        assert envs.step(np.zeros(4, int))[2].all()
        assert envs.action_masks()[:, 1:].any(axis=1).all()
