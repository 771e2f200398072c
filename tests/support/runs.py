"""Reading what a training run has left."""

import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def same_tensors(one, other):
    return one.keys() == other.keys() and all(torch.equal(one[key], other[key]) for key in one)


def curves(folder):
    """By tag and step."""
    log = EventAccumulator(str(folder / "tensorboard")).Reload()
    return {tag: {p.step: p.value for p in log.Scalars(tag)} for tag in log.Tags()["scalars"]}
