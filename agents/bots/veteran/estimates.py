"""What the bot believes of its own city and of its rivals.

A rival has what the last report showed, plus what could have been trained since.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Record, scratch
from fiefdom.engine.mechanics.economy.requirements import bonus
from fiefdom.engine.mechanics.economy.stock import handicap_of
from fiefdom.engine.mechanics.war.combat import Battle
from fiefdom.engine.mechanics.war.marches import walk_seconds
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import NONE, Boost, Role
from fiefdom.engine.state.rows import HOUR, ThreatRow
from fiefdom.engine.state.rules import Rules, Troops
from fiefdom.engine.state.troops import new_party
from fiefdom.engine.view.build import SightingRow, ViewRow
from fiefdom.engine.view.routes import route_length

from ..facts import ByRole
from .settings import Veteran

HORIZON = 1000.0  # steps: the bot looks no further ahead, or back

BARE_POINTS = 6  # a city with no points earns as if it had this many
WALL_SHARE = 0.15  # of the points of a city that has never been scouted
MOST_TROOPS = 10**6  # of one unit, in a guess


class Outlook(Record):
    """How the current city stands, worked out once a turn."""

    income: float  # a step's, of all resources
    age: float  # in steps since the player joined
    steps_left: float
    jitter: float  # from 0.7 to 1.3, drawn for each game, so that its timing cannot be learned
    troops: Troops  # at home, away and in training
    price: ByRole  # of those troops, by role


new_outlook = scratch(Outlook)


@kernel
def assess_city(rules: Rules, view: ViewRow, bot: Veteran, stream: int, outlook: Outlook) -> None:
    city = view.city
    for resource in range(rules.resource_count):
        outlook.income += city.income[resource] * rules.step_seconds / HOUR
    outlook.age = min(HORIZON, (view.second - view.joined_second) / rules.step_seconds)
    outlook.steps_left = min(HORIZON, (rules.end_second - view.second) / rules.step_seconds)
    outlook.jitter = 0.7 + 0.6 * noise(stream, 0) / NOISE_RANGE
    for unit in range(rules.unit_count):
        outlook.troops[unit] = city.garrison[unit] + city.away[unit] + city.training[unit]
        outlook.price[rules.units[unit].role] += outlook.troops[unit] * bot.facts.price[unit]


@kernel
def steps_since(rules: Rules, view: ViewRow, second: int) -> float:
    """NONE counts as the start of the game."""
    return (view.second - max(0, second)) / rules.step_seconds


@kernel
def rival_income(rules: Rules, view: ViewRow, rival: SightingRow) -> float:
    """A step's, if the city earns as much for its points as the bot's own do, handicaps apart."""
    per_point = view.income / (view.points + BARE_POINTS * view.aims.city_count)
    if rules.has_handicaps:
        per_point *= handicap_of(rules, rival.owner) / handicap_of(rules, view.player)
    return per_point * (rival.points + BARE_POINTS) * rules.step_seconds / HOUR


@kernel
def guess_defence(rules: Rules, view: ViewRow, bot: Veteran, slot: int, battle: Battle) -> None:
    """Fill in a battle, all but the bot's troops. Attackers that are marching on it are out."""
    target, seen = view.targets[slot], view.target_details[slot].troops
    out = view.threat.source == target.tile and is_serious(rules, view, view.threat)
    for unit in range(rules.unit_count):
        roams = rules.units[unit].role == Role.ATTACKER
        at_home = bot.params.presence * (not out) if roams else 1.0
        battle.defenders[unit] = int(min(at_home * seen[unit] + 0.5, MOST_TROOPS))
        battle.attack_bonus[unit] = bonus(rules, view.city.technologies, Boost.ATTACK, unit)
    battle.wall, battle.wall_level = NONE, target.intel.wall_level
    if target.owner == NONE:
        for unit in range(rules.unit_count):
            battle.defenders[unit] = max(seen[unit], rules.events[target.event].guards[unit])
        return
    battle.wall = rules.nations[target.nation].wall
    if battle.wall != NONE and target.intel.second == NONE:
        highest = rules.buildings[battle.wall].max_level
        battle.wall_level = min(highest, int(WALL_SHARE * target.points))
    defender = bot.usual_defender[target.nation]
    if defender != NONE:
        steps = min(
            bot.params.memory, steps_since(rules, view, target.intel.second) + bot.params.fresh / 2
        )
        spent = bot.params.wariness * steps * rival_income(rules, view, target)
        battle.defenders[defender] += int(min(spent / bot.facts.price[defender], MOST_TROOPS))


@kernel
def guess_attack(rules: Rules, view: ViewRow, bot: Veteran, troops: Troops) -> None:
    """The strongest army that is known of: the last to attack, or one that scouts have seen."""
    best, most = view.raid_details.troops, attack_of(rules, view.raid_details.troops)
    for slot in range(rules.rival_slots):
        seen = view.target_details[slot].troops
        if attack_of(rules, seen) > most:
            best, most = seen, attack_of(rules, seen)
    for unit in range(rules.unit_count):
        troops[unit] = best[unit] if rules.units[unit].role == Role.ATTACKER else 0
    nearest = view.targets[0]
    if most == 0 and nearest.tile != NONE and bot.usual_attacker[nearest.nation] != NONE:
        troops[bot.usual_attacker[nearest.nation]] = 1


@kernel
def may_be_led_by(rules: Rules, view: ViewRow, threat: ThreatRow, role: int) -> bool:
    """Whether a unit of `role` could be the slowest in an attack.

    Armies set out on a step, so the second of arrival gives their pace away. A rival's research is
    hidden, so the pace with none of it and the pace with all of it are both tried.
    """
    length = route_length(rules, view, threat.source, threat.tile)
    for unit in range(rules.unit_count):
        if rules.units[unit].role == role and rules.units[unit].trainable:
            troops = new_party(rules).troops
            troops[unit] = 1
            for known in (0, (1 << rules.technology_count) - 1):
                start = threat.arrival_second - walk_seconds(rules, known, troops, length)
                if start <= view.second and start % rules.step_seconds == 0:
                    return True
                if not rules.technology_count:
                    break
    return False


@kernel
def is_serious(rules: Rules, view: ViewRow, threat: ThreatRow) -> bool:
    """Whether there is an attack, and more to it than scouts."""
    if threat.count != 1:
        return threat.count > 1
    scouts = may_be_led_by(rules, view, threat, Role.SCOUT)
    return not scouts or may_be_led_by(rules, view, threat, Role.ATTACKER)


@kernel
def is_conquest(rules: Rules, view: ViewRow, threat: ThreatRow) -> bool:
    return is_serious(rules, view, threat) and may_be_led_by(rules, view, threat, Role.CONQUEROR)


@kernel
def attack_of(rules: Rules, troops: Troops) -> float:
    attack = 0.0
    for unit in range(rules.unit_count):
        if rules.units[unit].role == Role.ATTACKER:
            attack += troops[unit] * rules.units[unit].attack
    return attack
