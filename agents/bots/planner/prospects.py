"""What each army would gain from each target in view: the table that the schedule is made from."""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.war.combat import Battle, fight, new_battle
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.state.rows import SightingRow
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.state.troops import add_troops, count_of
from fiefdom.engine.view.build import ViewRow
from fiefdom.engine.view.routes import march_seconds

from ..veteran.guesses import guess_defence, price_of, rival_income
from .atlas import Atlas, Place, is_enemy, place_at
from .charter import Charter
from .goals import Goals, Stance
from .schedule import Campaign

# In steps of a rival city's income.
CITY_WORTH = 200
SAVINGS = 5

GARRISON_ROOM = 0.2  # of what a full-grown city houses: the most that is guessed to be at home
NEUTRAL = 0.5  # what a gain counts for if it is not at an enemy's cost
MALICE = 0.3  # what a rival's dead are worth, against the bot's own
DUTY = 0.02  # of an army's price: what it should earn for leaving home


@kernel
def enlist(
    rules: Rules,
    view: ViewRow,
    charter: Charter,
    atlas: Atlas,
    goals: Goals,
    home: Place,
    campaign: Campaign,
) -> None:
    """Add a city's army to the campaign, if there is a target that it could gain by."""
    army, useful = campaign.army_count, False
    conquering = count_of(rules, home.army, Role.CONQUEROR) > 0
    campaign.free[army] = max(0, home.busy_until - view.second) / rules.step_seconds
    for slot in range(campaign.target_count):
        target, gain = view.targets[slot], 0.0
        if (
            _is_fair_game(goals, target, conquering)
            and place_at(atlas, target.tile).due_second == 0
        ):
            seconds = march_seconds(rules, view, home.army, home.tile, target.tile)
            campaign.steps[army, slot] = seconds / rules.step_seconds
            if view.second + seconds <= rules.end_second:
                gain = _gain(rules, view, charter, atlas, home, slot)
        campaign.gain[army, slot] = gain
        useful |= gain > 0
    campaign.army_count += useful


@kernel
def _is_fair_game(goals: Goals, target: SightingRow, conquering: bool) -> bool:
    """At peace, only what belongs to nobody, which cannot be captured."""
    if target.owner == NONE:
        return target.tile != NONE and not conquering
    return goals.stance != Stance.PEACE


@kernel
def _gain(
    rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, home: Place, slot: int
) -> float:
    """What a battle should bring, net of the dead. It is fought on paper, by the game's rules."""
    target, battle = view.targets[slot], new_battle()
    _expect(rules, view, charter, slot, place_at(atlas, target.tile).setbacks, battle)
    add_troops(battle.attackers, home.army, 1)
    battle.raid = home.raiding
    fight(rules, battle)
    if not battle.won:
        return 0.0
    gain = _spoils(rules, view, charter, target, battle)
    gain -= price_of(rules, charter.lore, battle.attackers_lost)
    gain -= DUTY * price_of(rules, charter.lore, home.army)
    return gain if is_enemy(rules, view, charter, atlas, target.owner) else NEUTRAL * gain


@kernel
def _expect(
    rules: Rules, view: ViewRow, charter: Charter, slot: int, setbacks: int, battle: Battle
) -> None:
    """Fill in the defence: what could be there by now, within what a city could house."""
    guess_defence(rules, view, charter.lore, slot, battle)
    target, scale = view.targets[slot], 1 + charter.margin + setbacks
    if target.owner != NONE:
        seen = price_of(rules, charter.lore, view.target_details[slot].troops)
        most = max(seen, GARRISON_ROOM * charter.guard_room[target.nation])
        scale *= min(1.0, most / max(1.0, price_of(rules, charter.lore, battle.defenders)))
    for unit in range(rules.unit_count):
        battle.defenders[unit] = int(battle.defenders[unit] * scale + 0.5)


@kernel
def _spoils(
    rules: Rules, view: ViewRow, charter: Charter, target: SightingRow, battle: Battle
) -> float:
    income, capacity = rival_income(rules, view, target), 0.0
    for unit in range(rules.unit_count):
        capacity += (battle.attackers[unit] - battle.attackers_lost[unit]) * rules.units[unit].carry
    spoils = min(capacity * rules.resource_count, target.intel.stock + SAVINGS * income)
    if target.owner != NONE:
        conquers = not battle.raid and count_of(rules, battle.attackers, Role.CONQUEROR) > 0
        spoils += MALICE * price_of(rules, charter.lore, battle.defenders_lost)
        spoils += CITY_WORTH * income * conquers
    return spoils
