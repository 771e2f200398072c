"""Accepting an invitation, for the bots that make no alliances of their own."""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from .purchases import if_legal


@kernel
def accept_strongest(rules: Rules, view: ViewRow) -> int:
    """The action that joins the inviter whose alliance has most points, or NONE."""
    best, most = NONE, -1
    for slot in range(rules.politics.invitation_slots):
        action = if_legal(rules, view, Verb.ACCEPT, slot, 0)
        if action != NONE and view.politics.inviters[slot].alliance_points > most:
            best, most = action, view.politics.inviters[slot].alliance_points
    return best
