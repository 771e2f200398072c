"""`step(actions, out=step)` writes into the caller's arrays."""

import numpy as np
import pytest

from fiefdom import BatchEnv, InputError

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "options",
    [{}, {"threads": 2}, {"journal": True}, {"rule_features": True}, {"observation": "map"}],
    ids=str,
)
def test_it_gives_what_fresh_arrays_do_whatever_they_held(options):
    fresh, reusing = (BatchEnv("duel", 3, max_cycles=20, **options) for _ in range(2))
    fresh.reset(0)
    out = reusing.reset(0)
    for _ in range(45):
        for part in out:
            part[...] = 7
        actions = reusing.sample_actions()
        assert reusing.step(actions, out=out) is out
        np.testing.assert_equal(out, fresh.step(actions))


def test_it_fills_a_row_of_a_rollout_buffer_and_no_other():
    env = BatchEnv("duel", 3)
    step = env.reset(0)
    rollout = np.full((3, *step.obs.shape), 9, np.float32)
    env.step(env.sample_actions(), out=step._replace(obs=rollout[1]))
    assert np.array_equal(rollout[1, 2, 1], env.world(2).observe(1))
    assert (rollout[::2] == 9).all()


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("obs", lambda obs: obs[:2], r"of shape \(3, 2, 196\)"),
        ("obs", lambda obs: obs.astype(np.float64), "of float32"),
        ("obs", np.asfortranarray, "C-contiguous"),
        ("masks", read_only, "writable"),
        ("rewards", np.ndarray.tolist, "NumPy array"),
    ],
)
def test_arrays_that_do_not_fit_are_refused_before_anything_is_played(name, change, message):
    env = BatchEnv("duel", 3)
    step, before = env.reset(0), env.world().digest()
    with pytest.raises(InputError, match=f"out.{name} .*{message}"):
        env.step(env.sample_actions(), out=step._replace(**{name: change(getattr(step, name))}))
    with pytest.raises(InputError, match="out is a Step"):
        env.step(env.sample_actions(), out=tuple(step))
    assert env.world().digest() == before
    env.step(env.sample_actions(), out=step)
