"""An `RLModule` that never chooses a masked action."""

from typing import Any

from gymnasium import spaces

from fiefdom.configs.errors import InputError, needs_extra

from .env import FEATURES, MASK

with needs_extra("rllib", "RLlib's masking module"):
    import torch
    from ray.rllib.algorithms.ppo.ppo_catalog import PPOCatalog
    from ray.rllib.algorithms.ppo.torch.default_ppo_torch_rl_module import DefaultPPOTorchRLModule
    from ray.rllib.core.columns import Columns

MASKED_LOGIT = -1e9  # finite, or PPO's entropy and KL divergence would be NaN
Tensors = dict[str, Any]  # by column


class FeaturesCatalog(PPOCatalog):
    """Builds PPO's usual networks, for the features alone."""

    def __init__(self, observation_space: spaces.Dict, *arguments: Any, **keywords: Any) -> None:
        super().__init__(observation_space[FEATURES], *arguments, **keywords)


class MaskedRLModule(DefaultPPOTorchRLModule):
    """PPO's default module, with the same `model_config`, for `rllib_env`'s observations."""

    def __init__(self, *, catalog_class: type | None = None, **keywords: Any) -> None:
        space = keywords.get("observation_space")
        if not (isinstance(space, spaces.Dict) and {*space} == {FEATURES, MASK}):
            raise InputError(f"MaskedRLModule reads rllib_env's observations, not {space!r:.60}")
        if catalog_class in (None, PPOCatalog):
            if not isinstance(space[FEATURES], spaces.Box):
                raise InputError("MaskedRLModule reads no maps unless you give it a catalog_class")
            catalog_class = FeaturesCatalog
        super().__init__(catalog_class=catalog_class, **keywords)

    def compute_values(self, batch: Tensors, embeddings: Any = None) -> Any:
        return super().compute_values(_features_only(batch), embeddings)

    def _forward(self, batch: Tensors, **keywords: Any) -> Tensors:
        return _masked(super()._forward(_features_only(batch), **keywords), batch)

    def _forward_train(self, batch: Tensors, **keywords: Any) -> Tensors:
        return _masked(super()._forward_train(_features_only(batch), **keywords), batch)


def _features_only(batch: Tensors) -> Tensors:
    """A copy, since RLlib passes one batch to several methods."""
    return {**batch, Columns.OBS: batch[Columns.OBS][FEATURES]}


def _masked(outputs: Tensors, batch: Tensors) -> Tensors:
    legal, logits = batch[Columns.OBS][MASK] != 0, outputs[Columns.ACTION_DIST_INPUTS]
    return outputs | {Columns.ACTION_DIST_INPUTS: torch.where(legal, logits, MASKED_LOGIT)}
