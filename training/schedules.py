"""How the settings of an update follow from how far the run has got."""

import numpy as np

from fiefdom.agents.policies.networks import Network
from fiefdom.envs.sides import count_sides

from .rollouts.growth import GrowthTerms
from .run.plan import RunPlan
from .trainee import Lesson

AGGRESSIVE_SHARE = 0.75  # of the budget, over which the aggression falls to nothing
WARM_UP_SHARE = 0.05  # of the budget, at most, for the critic alone; and the same for the rate


class UpdateSchedule:
    """For the update that begins `steps` into a run, which has `spent` a share of its budget."""

    def __init__(self, plan: RunPlan, steps: int, spent: float) -> None:
        self._ppo = ppo = plan.ppo
        imitation, init = ppo.imitation, ppo.init
        start = init.schedule_start if plan.init else 0  # a trained policy needs a run's end
        self._progress, self._warmth = start + (1 - start) * spent, 2.0
        if plan.imitate is not None:  # and so does a clone, once nothing holds it to its teacher
            end, done = imitation.schedule_end, imitation.share_done(steps)
            self._progress = max(self._progress, done * (end + (1 - end) * spent))
        if plan.init and init.warm_up_steps:
            self._warmth = max(steps / init.warm_up_steps, spent / WARM_UP_SHARE)
        # Harm to one rival is worth the less, the more rivals there are.
        first = ppo.aggression / max(1, count_sides(plan.scenario) - 1)
        left = (1 - start) * max(0, 1 - spent / AGGRESSIVE_SHARE)
        aggression = first * min(left, 1 - self._progress)
        # Each exploiter has its own, which all ranks draw alike.
        exploiter = np.random.default_rng([plan.seed, steps // ppo.pool.exploiter_steps])
        weight = self._annealed(ppo.growth_weight, ppo.final_growth_share)
        self.growth = GrowthTerms(
            weight, aggression, exploiter.uniform(0, 2 * first), ppo.team_spirit
        )
        # Left to itself, a duel's self-play narrows to a race for the first capture.
        early = plan.self_play and steps >= (ppo.anchor.after_steps or np.inf)
        self.anchored = ppo.anchor.weight > 0 and (early or plan.init is not None)
        steps = imitation.steps_at(steps, spent)
        self.teaching = plan.imitate is not None and imitation.share_done(steps) < 1
        self._cloning = self.teaching and steps < imitation.cloning_steps
        self.guided_share, self.tether = imitation.guided_share(steps), imitation.tether_at(steps)

    def lesson(self, anchor: Network | None) -> Lesson:
        """After `--init` the critic learns alone at first, and then the rate rises from nothing."""
        ppo = self._ppo
        if self._cloning:
            return Lesson(ppo.imitation.learning_rate, 0, cloning=True)
        if self._warmth < 1:
            return Lesson(ppo.learning_rate, 0, critic_only=True)
        rate = self._annealed(ppo.learning_rate, ppo.final_learning_share)
        entropy = self._annealed(ppo.ent_coef, ppo.final_entropy_share)
        rising = min(1, max(0.1, self._warmth - 1))
        return Lesson(rate * rising, entropy, anchor=anchor if self.anchored else None)

    def _annealed(self, start: float, final_share: float) -> float:
        return start * (1 - self._progress * (1 - final_share))
