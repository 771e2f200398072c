"""Weights that are finite numbers, and still of no use."""

import random

import pytest
from support.fuzzing import damage_tensors

from fiefdom import InputError, make_agent
from fiefdom.agents.policies.weights import read_tensors, write_tensors
from fiefdom.training.run.folder import RunFolder


def copy_with(run, kind, folder, change):
    header, tensors = read_tensors(run.out / f"{kind}.safetensors", kind, 2)
    change(header, tensors)
    write_tensors(folder / f"{kind}.safetensors", kind, 2, header, tensors)


@pytest.mark.parametrize("name", ["0.weight", "critic.2.weight"])
def test_a_policy_whose_outputs_can_overflow_is_refused(trained, tmp_path, name):
    copy_with(trained, "policy", tmp_path, lambda _, tensors: tensors[name].fill_(3e38))
    with pytest.raises(InputError, match="large enough to overflow"):
        make_agent(str(tmp_path))


@pytest.mark.parametrize("part", ["step", "exp_avg_sq"])
def test_a_checkpoint_whose_optimiser_has_a_negative_count_or_square_is_refused(
    trained, quick, tmp_path, part
):
    name = f"{part}.0.bias"
    copy_with(trained, "checkpoint", tmp_path, lambda _, tensors: tensors[name].fill_(-1))
    with pytest.raises(InputError, match=f"damaged: tensor '{name}' is negative"):
        quick(tmp_path, resume=True, steps=192)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, _: header["counters"].update(seconds=0), "steps that took no seconds"),
        (lambda header, _: header["plan"].update(self_play=True), "standings"),
    ],
)
def test_a_checkpoint_that_contradicts_itself_is_refused(trained, tmp_path, change, message):
    copy_with(trained, "checkpoint", tmp_path, change)
    with pytest.raises(InputError, match=f"damaged: .*{message}"):
        RunFolder(tmp_path).load()


@pytest.mark.slow
def test_a_damaged_checkpoint_is_refused_or_else_resumes(trained, quick, tmp_path):
    content, steps = RunFolder(trained.out).checkpoint.read_bytes(), []
    for seed in range(6):
        RunFolder(tmp_path).checkpoint.write_bytes(damage_tensors(content, random.Random(seed))[0])
        try:
            steps.append(quick(tmp_path, resume=True, steps=192, games=2).steps)
        except InputError:
            continue
    assert 0 < len(steps) < 6
    assert min(steps) >= 192
