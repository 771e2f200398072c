"""How the bot stands in politics, worked out once a turn."""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Record, scratch
from fiefdom.engine.mechanics.economy.stock import held
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.acquaintances import CityPolitics
from fiefdom.engine.view.build import ViewRow

from ..purchases import total
from ..veteran.estimates import steps_since
from .settings import Diplomat, Meaning, Style

HEEDED = 40  # steps for which a word is acted on
GRUDGE = 60  # and for which an attack on the alliance is avenged


class Footing(Record):
    """Sets of rival slots are bits."""

    wonder_slot: int  # among the friends', of the alliance's wonder; or NONE
    wonder_here: bool
    can_finish: bool  # that wonder, or a new one, before the game ends
    menace: int  # the rival slot of a wonder that must be stopped, or NONE
    enemies: int  # those worth more to harm than to rob
    spared: int  # those with which it has, or seeks, a peace


new_footing = scratch(Footing)


@kernel
def size_up_footing(rules: Rules, view: ViewRow, bot: Diplomat, footing: Footing) -> None:
    """An opportunist has no enemies, and leaves it to the others to stop a rival's wonder."""
    league, dutiful = view.politics.league, bot.style != Style.OPPORTUNIST
    footing.wonder_slot = footing.menace = NONE
    if rules.politics.wonder != NONE:
        allied, rival = league.allied_wonder, league.rival_wonder
        footing.wonder_here = allied.level > 0 and allied.tile == view.city.tile
        footing.can_finish = _can_finish(rules, view)
        for slot in range(rules.friend_slots if allied.level else 0):
            if view.own[slot].tile == allied.tile:
                footing.wonder_slot = slot
        alarming = rival.level >= bot.params.alarm * rules.max_levels[rules.politics.wonder]
        for slot in range(
            rules.rival_slots if dutiful and alarming and rival.level > allied.level else 0
        ):
            if view.targets[slot].tile == rival.tile:
                footing.menace = slot
    for slot in range(rules.rival_slots * rules.politics.present):
        city = view.politics.targets[slot]
        if city.owner.seat == NONE:
            continue
        if slot == footing.menace or (dutiful and _is_enemy(rules, view, bot, city)):
            footing.enemies |= 1 << slot
        elif _is_at_peace(rules, view, bot, city, footing.menace != NONE):
            footing.spared |= 1 << slot


@kernel
def was_said(rules: Rules, view: ViewRow, word: int, heard: int, second: int) -> bool:
    """Whether `heard`, a word from the view, is `word` and is still to be acted on."""
    return word != NONE and heard == word + 1 and steps_since(rules, view, second) < HEEDED


@kernel
def _is_enemy(rules: Rules, view: ViewRow, bot: Diplomat, city: CityPolitics) -> bool:
    """The leader; one who is at war with the alliance, or has no allies; or one who was named."""
    league, owner = view.politics.league, city.owner
    leads = owner.seat == league.leader and owner.points > bot.params.envy * league.mean_points
    second = owner.relation.attacked_second
    at_war = second > 0 and steps_since(rules, view, second) < GRUDGE
    named = was_said(rules, view, bot.words[Meaning.STRIKE.value], city.word, city.word_second)
    allied = view.politics.own.alliance_size > 1
    return (
        leads
        or named
        or (allied and (at_war or owner.alliance_size == 1) and not _is_courted(view, city))
    )


@kernel
def _is_at_peace(
    rules: Rules, view: ViewRow, bot: Diplomat, city: CityPolitics, menaced: bool
) -> bool:
    relation, peace = city.owner.relation, bot.words[Meaning.PEACE.value]
    truce = menaced and was_said(rules, view, peace, relation.word, relation.word_second)
    return truce or _is_courted(view, city)


@kernel
def _is_courted(view: ViewRow, city: CityPolitics) -> bool:
    """An invitation to its owner is open, and they have not fought the alliance."""
    relation = city.owner.relation
    return relation.inviting_second > view.second and relation.attacked_second == 0


@kernel
def _can_finish(rules: Rules, view: ViewRow) -> bool:
    """With the city's stock and all of the alliance's income, if allies' cities earn as its own."""
    kind, price, seconds = rules.buildings[rules.politics.wonder], 0.0, 0.0
    for level in range(view.politics.league.allied_wonder.level + 1, kind.max_level + 1):
        price += total(rules, kind.levels[level].cost)
        seconds += kind.levels[level].seconds / view.city.construction
    for resource in range(rules.resource_count):
        price -= held(view.city, resource)
    cities = view.team_cities if rules.has_allies else view.aims.city_count
    income = view.income * cities / view.aims.city_count / HOUR
    return max(seconds, price / max(income, 1e-9)) < rules.end_second - view.second
