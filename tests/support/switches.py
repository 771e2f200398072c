"""The optional mechanics, drawn at random as overrides of a game from `games.py`."""

from support.lands import random_terrain

CHANCE = 0.4  # of each


def random_switches(dice, scenario, wanted, always=()):
    overrides = {}
    for name, switch in SWITCHES.items():
        if name in always or ((wanted is True or name in wanted) and dice.random() < CHANCE):
            overrides |= switch(dice, scenario)
    if "teams" in overrides and "game.alliances" in overrides:
        del overrides[
            "game.alliances" if "placement.within" in overrides or dice.random() < 0.5 else "teams"
        ]
    return overrides


def _research(dice, scenario):
    game = scenario.game

    def technology(**keys):
        bonus = dice.choice([0.25, 0.5, 1])
        boosts = {key: {dice.choice(list(game.units)): bonus} for key in ("speed", "training")}
        boosts |= {key: {dice.choice(game.resources): bonus} for key in ("production", "storage")}
        boosts |= {"attack": {"axe": bonus}, "carry": {"axe": bonus}, "defence": {"guard": bonus}}
        return keys | {
            "cost": {game.resources[0]: dice.randint(0, 60)},
            "seconds": dice.randint(1, 120),
            "boosts": {key: value for key, value in boosts.items() if dice.random() < 0.4},
        }

    return {
        "game.research_scope": dice.choice(["player", "city"]),
        "game.technologies": {
            "drill": technology(unlocks={"units": ["ram"]}),
            "masonry": technology(requires={"hall": 2}, unlocks={"buildings": ["wall"]}),
            "tactics": technology(after=["drill"]),
        },
        f"game.nations.{dice.choice(list(game.nations))}.technologies": ["drill", "masonry"],
    }


def _prerequisites(dice, _):
    return {"game.buildings.market.requires": {dice.choice(["store", "mine"]): 2}}


def _upkeep(dice, scenario):
    resource = dice.choice(scenario.game.resources)
    return {f"game.units.{u}.upkeep": {resource: dice.randint(50, 600)} for u in ("axe", "guard")}


def _blended(dice, _):
    large = {"above": 20, "scale": 2, "offset": 1.8, "power": 0.04, "least": 1.2}
    return {
        "game.combat.kind": "blended",
        "game.combat.large_battles": dice.choice([None, large]),
        "game.armies.raid.raid": True,
    }


def _teams(dice, scenario):
    if scenario.placement.kind == "mirrored":
        return {"players": 4, "teams": [2, 2], "placement.within": 1}
    first = dice.randint(1, scenario.players - 1)
    return {"teams": [first, scenario.players - first], "slots.allies": dice.randint(0, 3)}


def _sequential(*_):
    return {"turns": "sequential"}


def _joining(dice, scenario):
    if scenario.placement.kind == "mirrored":
        return {}
    schedule = {"every_steps": dice.randint(1, 12), "at_once": dice.randint(1, 2)}
    return {"joining": schedule | {"at_start": dice.randint(1, scenario.players - 1)}}


def _inactivity(dice, _):
    steps = {"min": 5, "max": 60}
    return {"inactivity": {"steps": steps, "seats": [1], "caretaker": dice.choice([None, "rule"])}}


def _handicaps(dice, _):
    return {"handicaps": {seat: {"income": dice.choice([0.5, 1.1, 1.337])} for seat in (0, 1)}}


def _no_fog(dice, _):
    return {"fog": dice.random() < 0.5}


def _hostile(dice, _):
    return {"slots.hostile": dice.randint(1, 3), "slots.rivals": 1}


def _land(dice, scenario):
    """A generated map, or one that grows."""
    game, tiles = scenario.game, dice.choice(["square", "hex"])
    land = {"game.terrain": random_terrain(dice, game.model_dump()), "map.tiles": tiles}
    if scenario.placement.kind == "mirrored" or dice.random() < 0.6:
        return land | {"map_size": scenario.map_size // 2 * 2, "map.patch_size": dice.randint(1, 3)}
    homeland = {"capital": "plain", "terrain": {"plain": 3, "hill": 1, "wood": 1}}
    frontier = {
        "homelands": dict.fromkeys(game.nations, homeland),
        "neutral": {"plain": 2, "road": 1},
        "landmarks": {"lake": 0.3},
        "barriers": {"peak": 1},
        "expiry_steps": dice.choice([None, 30]),
    }
    return land | {"map_size": 25, "frontier": frontier}


def _politics(dice, scenario):
    game, first = scenario.game, scenario.game.resources[0]
    wonder = {
        "max_level": dice.choice([4, 12]),
        "cost": {first: 40},
        "seconds": dice.randint(5, 90),
    }
    built = [one for nation in game.nations for one in game.buildings_of(nation).values()]
    trades = any(one.exchange for one in built)
    parts = [
        {
            "game.alliances": {
                "max_size": dice.randint(2, 4),
                "invitation_seconds": dice.choice([15, 200]),
                "notice_seconds": dice.choice([11, 45]),
            },
            "slots.invitations": dice.randint(1, 2),
        },
        {
            "game.buildings.wonder": wonder,
            "game.wonder": {"tenure_seconds": dice.choice([0, 100]), "rams_per_level": 1},
            **{
                f"game.nations.{n}.buildings": [*one.buildings, "wonder"]
                for n, one in game.nations.items()
            },
        },
        {
            "game.shipments": trades
            and {
                "load": dice.choice([7, 150]),
                "speed": 300,
                "at_once": dice.randint(1, 3),
            }
        },
        {
            "game.market": trades
            and len(game.resources) > 1
            and {"prices": {first: 1.05}, "depth": 2000}
        },
        {"game.words": ["peace", "strike"][: dice.randint(1, 2)]},
        {"game.protection_seconds": dice.choice([30, 150])},
        {
            "game.combat.morale": True,
            "game.combat.unharmed_by_scouts": True,
            "game.combat.lone_attack": 50,
        },
        {"game.loyalty": {"drop": dice.choice([40, 100]), "regrowth_seconds": 5}},
    ]
    return {key: value for part in parts if dice.random() < 0.8 for key, value in part.items()}


SWITCHES = {
    "research": _research,
    "prerequisites": _prerequisites,
    "upkeep": _upkeep,
    "blended": _blended,
    "teams": _teams,
    "sequential": _sequential,
    "joining": _joining,
    "inactivity": _inactivity,
    "land": _land,
    "handicaps": _handicaps,
    "no fog": _no_fog,
    "hostile": _hostile,
    "politics": _politics,
}
