"""One-step look-ahead."""

from random import Random

from .bot import SearchBot
from .model import ForwardModel
from .moves import Plan


class OslaBot(SearchBot):
    """One-step look-ahead: tries each move in imagined worlds, with a script playing on."""

    def search(self, model: ForwardModel, rest: Plan, rng: Random) -> Plan:
        """Every move is tried in the first world, and the better half of them in each next one."""
        totals = dict.fromkeys(model.sequels(()), 0.0)
        best: Plan = ()
        for sample in range(model.samples):
            tried = {
                plan: total + model.gain(plan, sample)
                for plan, total in totals.items()
                if model.steps_left > 0
            }
            if not tried:
                break
            ranked = sorted(tried, key=lambda plan: -tried[plan])
            best = ranked[0] if tried[ranked[0]] > 0 else ()
            totals = {plan: tried[plan] for plan in ranked[: (len(ranked) + 1) // 2]}
        return best
