"""Joining and leaving alliances, and talking. Each function returns an action, or NONE."""

from fiefdom.engine.actions.verbs.say import HERE, RIVALS
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.state.tiles import distance
from fiefdom.engine.view.acquaintances import Acquaintance
from fiefdom.engine.view.build import ViewRow

from ..purchases import if_legal
from ..veteran.estimates import is_serious, steps_since
from .settings import Diplomat, Meaning, Style
from .situation import Footing

PAUSE = 15  # steps between two of its words, on average
BETTER_OFFER = 1.5  # times the points of its allies: what an opportunist leaves them for
PATIENCE = 100  # steps that an opportunist stays in an alliance, and needs to gain by leaving


@kernel
def answer(rules: Rules, view: ViewRow, bot: Diplomat, footing: Footing) -> int:
    """What cannot wait for an idle turn: to accept the strongest inviter, or to give notice."""
    best, most = NONE, -1
    for slot in range(rules.politics.invitation_slots if bot.style != Style.LONE else 0):
        inviter, action = view.politics.inviters[slot], if_legal(rules, view, Verb.ACCEPT, slot, 0)
        if action != NONE and _is_trusted(inviter) and inviter.alliance_points > most:
            best, most = action, inviter.alliance_points
    if bot.style == Style.OPPORTUNIST and _would_gain_by_leaving(rules, view, bot, footing):
        return if_legal(rules, view, Verb.LEAVE, 0, 0)
    return best


@kernel
def court(rules: Rules, view: ViewRow, bot: Diplomat, stream: int) -> int:
    """Invite the free neighbour who has most points for their distance, one at a time.

    Each player begins at a time of their own, or all would pair off and no alliance could grow.
    """
    delay = bot.params.courtship * noise(stream, 1) / NOISE_RANGE
    alone = view.politics.own.alliance_size == 1
    if bot.style == Style.LONE or (alone and steps_since(rules, view, view.joined_second) < delay):
        return NONE
    best, most = NONE, 0.0
    for slot in range(rules.politics.addressed_rivals):
        other, action = (
            view.politics.targets[slot].owner,
            if_legal(rules, view, Verb.INVITE, slot, 0),
        )
        if other.relation.inviting_second > view.second:
            return NONE
        if action != NONE and other.alliance_size == 1 and _is_trusted(other):
            worth = (other.points + 1) / distance(rules, view.city.tile, view.targets[slot].tile)
            worth /= 1 + other.relation.inviting_second  # whoever let one lapse goes last
            if worth > most:
                best, most = action, worth
    return best


@kernel
def talk(rules: Rules, view: ViewRow, bot: Diplomat, footing: Footing, stream: int) -> int:
    """Call for help or stock, name a wonder to strike, or offer a truce against it."""
    lot, rivals = noise(stream, view.second), rules.politics.addressed_rivals
    if is_serious(rules, view, view.city_threat) and lot % 2:
        return if_legal(rules, view, Verb.SAY, rivals + HERE, bot.words[Meaning.HELP.value])
    if lot % PAUSE > 2:
        return NONE
    if lot % PAUSE == 0 and footing.wonder_here and footing.can_finish:
        return if_legal(rules, view, Verb.SAY, rivals + HERE, bot.words[Meaning.FEED.value])
    if not NONE < footing.menace < rivals:
        return NONE
    if lot % PAUSE == 1:
        topic = rivals + RIVALS + footing.menace
        return if_legal(rules, view, Verb.SAY, topic, bot.words[Meaning.STRIKE.value])
    slot = noise(lot, 0) % rivals
    owner, builder = view.politics.targets[slot].owner, view.politics.targets[footing.menace].owner
    if owner.alliance == builder.alliance:
        return NONE
    return if_legal(rules, view, Verb.SAY, slot, bot.words[Meaning.PEACE.value])


@kernel
def _is_trusted(other: Acquaintance) -> bool:
    """Nobody allies twice with the same player."""
    return other.relation.parted_second == 0


@kernel
def _would_gain_by_leaving(rules: Rules, view: ViewRow, bot: Diplomat, footing: Footing) -> bool:
    """With no wonder in prospect: a stronger alliance has room, or an ally would be easy prey."""
    own, steps_left = view.politics.own, (rules.end_second - view.second) / rules.step_seconds
    settled = steps_since(rules, view, own.public.allied_second) > PATIENCE
    hopeful = footing.can_finish and view.politics.league.allied_wonder.level > 0
    if own.alliance_size < 2 or hopeful or not settled or steps_left < PATIENCE:
        return False
    for slot in range(rules.politics.invitation_slots):
        offered = view.politics.inviters[slot].alliance_points
        if offered > BETTER_OFFER * (own.alliance_points - own.points):
            return True
    for slot in range(rules.own_slots, rules.friend_slots):
        ally = view.politics.friends[slot].owner
        if ally.seat != NONE and ally.points < bot.params.prey * own.points:
            return True
    return False
