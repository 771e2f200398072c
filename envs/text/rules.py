"""A scenario's rules in words, from its own numbers. They are the same for every player."""

from collections.abc import Iterator, Mapping

from fiefdom.configs.schema.buildings import LevelNumbers
from fiefdom.configs.schema.game import Game, TechTreeNode
from fiefdom.configs.schema.scenario import Scenario

from .politics.rules import describe_politics
from .syntax import describe_syntax
from .words import amounts, by_name, counted, decimal, joined, requirements, section

SCORES = {
    "points": "points",
    "income": "income an hour",
    "loot": "resources looted",
    "kills_in_defence": "attackers killed",
    "captures": "cities captured",
}


def describe_rules(scenario: Scenario) -> str:
    """How a scenario is played and won, with its buildings, units and the syntax of orders."""
    game = scenario.game
    needs = {node: requirements(wanted) for node, wanted in game.tree().items()}
    return joined(
        section("RULES", [*_aim(scenario), *_world(scenario), *_economy(game), *_war(game)]),
        describe_politics(scenario),
        section("BUILDINGS", _buildings(game, needs)),
        section("UNITS", _units(game, needs)),
        section("TECHNOLOGIES", _technologies(game, needs)),
        section("NATIONS", _nations(game)),
        section("TERRAIN", _terrain(game)),
        section("EVENT TILES", _events(game)),
        describe_syntax(scenario),
        by="\n\n",
    )


def effects(level: LevelNumbers) -> str:
    """What a building gives at one level."""
    return joined(
        level.production and f"makes {amounts(level.production)} an hour",
        level.storage and f"stores {amounts(level.storage)}",
        level.housing and f"houses {level.housing}",
        level.construction and f"building speed x{decimal(level.construction)}",
        level.training_speed and f"training speed x{decimal(level.training_speed)}",
        level.exchange and f"exchanges 1 for {decimal(level.exchange)}",
        level.wall_factor != 1 and f"defence x{decimal(level.wall_factor)}",
        by=", ",
    )


def _aim(scenario: Scenario) -> Iterator[str]:
    ending, goal = scenario.ending, scenario.goal
    yield (
        f"This is a strategy game for {counted(scenario.players, 'player')}. You grow cities, "
        "train troops, and loot and capture your rivals' cities."
        + " A player with no city is out."
        * (not scenario.teams)
    )
    if scenario.teams:
        yield (
            f"There are teams of {', '.join(map(str, scenario.teams))} players. Allies share their "
            "sight, points and outcome, and can support but not attack each other. A team is out "
            "only when it has no city. Until then, a member with none has no turns."
        )
    if scenario.joining:
        yield f"The game starts with {scenario.players_at_start} of them. The others join later."
    for seat, handicap in scenario.handicaps.items():
        yield f"Player {seat}'s production is multiplied by {handicap.income:g}."
    side = "player" if scenario.game.alliances else "side"
    ends = joined(
        ending.conquest and scenario.players > 1 and f"when one {side} is left",
        ending.steps and f"at second {ending.steps * scenario.step_seconds}",
        ending.players_out and f"with {counted(ending.players_out, 'player')} out",
        ending.points and f"when a player has {ending.points} points, and so wins",
        ending.cities_gained
        and f"when a player has founded or captured {ending.cities_gained} cities, and so wins",
        scenario.game.wonder and "when a player holds a finished wonder, and so wins",
        by=", or ",
    )
    yield f"The game ends {ends}." if ends else "The game has no end."
    if goal:
        yield f"Player {goal.seat} wins with over {decimal(goal.par)} {SCORES[goal.score]}."
    else:
        yield "Those still in rank by points, above those who are out."
    yield "A city has a point for each building level above the starting ones."


def _world(scenario: Scenario) -> Iterator[str]:
    turns, sight, size = scenario.cities_per_step, scenario.sight, scenario.map_size
    limit = "" if turns == "all" else f", up to {turns}"
    yield (
        f"You have {'one turn' if turns == 1 else f'a turn for each of your cities{limit}'}, "
        f"and then the clock moves {scenario.step_seconds} seconds. An order takes one turn, "
        "and may be for any of your cities."
    )
    hexes = " hexes, whose odd rows lie half a tile east" * (scenario.map.tiles == "hex")
    yield f"The map has {size} x {size}{hexes or ' tiles'}. A place is (X, Y), counted from 0."
    reach = f"within {decimal(sight)} tiles of yours" if sight else "on the map"
    if not scenario.fog:
        yield "You see every city and its troops, and the troops that are marching on you."
        return
    yield joined(
        f"You see the place, owner and points of each city {reach}, and when attacks on you "
        "will arrive. Only battles show a rival's troops.",
        sight and "If no rival is in sight, you are shown the nearest.",
        sight
        and scenario.slots.hostile
        and "You can strike back at attackers that you cannot see.",
        by=" ",
    )


def _economy(game: Game) -> Iterator[str]:
    caps, founding = game.caps, game.founding
    yield (
        "Each city has its own stock, which grows by its income until its storage is full. "
        "Buildings and troops take population, which must fit in its housing. "
        "Orders are paid for at once and cannot be cancelled."
    )
    yield (
        f"A city can queue {counted(caps.build_queue, 'building job')}, and "
        f"{counted(caps.training_queue, 'training order')} in each building."
    )
    if any(unit.upkeep for unit in game.units.values()):
        yield "Upkeep comes out of a city's income. It trains only what its income can keep."
    if game.technologies:
        served = {"player": "all your cities", "city": "the city that researched it"}
        yield f"A technology serves {served[game.research_scope]}."
    yield (
        joined(
            f"A new city costs {amounts(founding.cost)}",
            founding.per_tile and f"plus {decimal(100 * founding.per_tile)}% for each tile away",
            founding.growth
            and f"times {decimal(1 + founding.growth)} for each city that you own after the first",
            by=", ",
        )
        + f". It has the starting buildings and {amounts(founding.stock, 'no stock')}."
    )


def _war(game: Game) -> Iterator[str]:
    combat, roles = game.combat, {unit.role for unit in game.units.values()}
    yield (
        f"An army walks at its slowest unit's speed. A city can have "
        f"{counted(game.caps.marches, 'attack')} and {counted(game.caps.supports, 'support')} out."
    )
    yield {
        "waves": f"Attackers strike in a wave for each type: {', '.join(game.unit_types)}. "
        "A wave's attack meets the defenders' defence against its type",
        "blended": "All attackers but scouts strike together. Their attack meets the defence "
        "against each type, weighted by that type's share of the attack",
    }[combat.kind] + joined(
        combat.base_defence and f", plus {decimal(combat.base_defence)} once a battle",
        ", times the wall's factor. The weaker side dies. The stronger loses a share of ",
        f"(weaker / stronger)^{decimal(combat.loss_exponent)}",
        combat.large_battles and ", and more in large battles",
        ". Winning attackers carry loot home.",
        by="",
    )
    if combat.kind == "blended":
        yield "In a raid both sides lose less, and survivors loot. It takes no city or wall."
    if combat.morale:
        yield (
            "Against an attacker with more points than the defender, defence is multiplied by "
            f"(their points / the defender's)^{decimal(combat.morale.exponent)}, up to "
            f"{decimal(combat.morale.most)}, and by less against an attack that is weaker than it."
        )
    if combat.lone_attack:
        yield (
            f"A unit that attacks alone with an attack under {decimal(combat.lone_attack)} dies"
            f"{', unless it is a scout' * ('scout' in roles)}."
        )
    survivors = "stay as support, if their home can have one more, or else " * bool(
        game.caps.supports
    )
    survivors += "walk home"
    away = {
        "inherited": "serve the captor: attacks go on, and support walks home",
        "disbanded": "are disbanded",
    }[combat.captured_armies]
    harmless = ", and kill none" * combat.unharmed_by_scouts
    disloyal = " and the city's loyalty falls to 0" * bool(game.loyalty)
    by_role = {
        "scout": f"Scouts fight only units that have a defence against their type{harmless}. "
        "Any survivor of an attack reports the city's troops, wall and stock.",
        "ram": "Rams lower the wall.",
        "conqueror": f"A conqueror does not fight. If its attack is won{disloyal}, it captures "
        f"the city and is used up. The survivors {survivors}, and the city's armies that are "
        f"away {away}.",
    }
    yield " ".join(text for role, text in by_role.items() if role in roles)


def _buildings(game: Game, needs: Mapping[TechTreeNode, str]) -> Iterator[str]:
    for name, one in game.buildings.items():
        need = needs[TechTreeNode("building", name)]
        ends = {level: one.at(level) for level in (1, one.max_level)}
        yield f"{name}: " + joined(
            f"starts at level {one.start_level} of {one.max_level}",
            any(one.bare_production.values()) and f"level 0 {effects(one.at(0))}",
            *(
                joined(f"level {level} costs {amounts(numbers.cost)}", effects(numbers), by=", ")
                for level, numbers in ends.items()
            ),
            one.recruitment and f"trains {', '.join(one.recruitment)}",
            one.command and "lets the city send armies",
            need and f"needs {need}",
        )


def _units(game: Game, needs: Mapping[TechTreeNode, str]) -> Iterator[str]:
    for name, unit in game.units.items():
        need = needs[TechTreeNode("unit", name)]
        yield f"{name} ({unit.role}, type {unit.type}): " + joined(
            f"{amounts(unit.cost, 'free')}, {unit.population} population, {unit.seconds} s",
            unit.upkeep and f"upkeep {amounts(unit.upkeep)} an hour",
            unit.role != "conqueror" and f"attack {decimal(unit.attack)}",
            unit.defence and f"defence against {by_name(unit.defence)}",
            f"{decimal(unit.speed * game.march_speed)} tiles an hour",
            unit.carry and f"carries {unit.carry}" + " of each" * (len(game.resources) > 1),
            need and f"needs {need}",
        )


def _technologies(game: Game, needs: Mapping[TechTreeNode, str]) -> Iterator[str]:
    for name, one in game.technologies.items():
        need = needs[TechTreeNode("technology", name)]
        unlocked = [*one.unlocks.units, *one.unlocks.buildings]
        boosts = (
            f"{boost} " + ", ".join(f"{key} +{decimal(100 * n)}%" for key, n in bonuses.items())
            for boost, bonuses in one.boosts
            if bonuses
        )
        yield f"{name}: " + joined(
            f"{amounts(one.cost, 'free')}, {one.seconds} s",
            unlocked and f"unlocks {', '.join(unlocked)}",
            *boosts,
            need and f"needs {need}",
        )


def _nations(game: Game) -> Iterator[str]:
    """What not all of them have."""
    nodes = {nation: game.nodes_of(nation) for nation in game.nations}
    common = set.intersection(*map(set, nodes.values()))
    if any(len(own) > len(common) for own in nodes.values()):
        yield "A city keeps its nation for good. These are open only to the nations listed:"
        for nation, own in nodes.items():
            names = (node.name for node in own if node not in common)
            yield f"{nation}: {', '.join(names) or 'none of them'}"


def _terrain(game: Game) -> Iterator[str]:
    def factors(travel: float | None, production: Mapping[str, float]) -> str:
        outputs = (f"{name} production x{decimal(n)}" for name, n in production.items())
        return joined(travel and f"travel time x{decimal(travel)}", *outputs, by=", ")

    for name, kind in game.terrain.items():
        yield f"{name}: " + joined(
            factors(kind.travel_cost, kind.production) if kind.walkable else "cannot be crossed",
            not kind.holds_cities and "holds no city",
            kind.blocks_sight and "blocks sight",
            *(
                f"for {nation}, {factors(own.travel_cost, own.production)}"
                for nation, own in kind.nations.items()
            ),
        )


def _events(game: Game) -> Iterator[str]:
    if game.events:
        yield "They appear now and then. They can be attacked, but not captured."
    for name, event in game.events.items():
        guards = {unit: guard.count for unit, guard in event.guards.items()}
        gains = {
            "holds": event.stock,
            "each kill pays": event.per_kill,
            "the last guard pays": event.annihilation,
        }
        yield f"{name}: " + joined(
            f"guarded by up to {amounts(guards)}",
            event.production and f"makes {amounts(event.production)} an hour",
            *(
                f"{how} " + ", ".join(f"{n.min} to {n.max} {key}" for key, n in spans.items())
                for how, spans in gains.items()
                if spans
            ),
        )
