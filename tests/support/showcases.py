"""Short games that between them have every optional mechanic, for the viewer's tests."""

from functools import cache
from typing import NamedTuple

from support.recordings import BRAWL, play_at_random, replay_of

from fiefdom import Replay, World, load_scenario

MIX = {"plain": 3, "wood": 2}
SHOWCASES = {
    "scholars": {
        "turns": "sequential",
        "game.units.soldier.upkeep": {"gold": 3},
        "game.combat.kind": "blended",
        "game.armies.raid": {"share": {"attacker": 0.5}, "raid": True, "orders": ["attack"]},
        "game.technologies": {
            "steel": {"cost": {"gold": 30}, "seconds": 95, "boosts": {"attack": {"soldier": 0.1}}},
            "lore": {"cost": {"gold": 30}, "seconds": 900, "after": ["steel"]},
        },
        "ending.steps": 40,
    },
    "allies": {
        "players": 4,
        "teams": [2, 2],
        "slots.allies": 1,
        "game.sight": 4,
        "joining": {"at_start": 3, "every_steps": 12},
        "inactivity": {"seats": [1], "steps": {"min": 20, "max": 20}},
        "ending.steps": 40,
    },
    "pioneers": {
        "game.sight": 3,
        "game.terrain": {
            "plain": {"symbol": ".", "colour": "#b9cf8b"},
            "wood": {"symbol": "T", "blocks_sight": True, "travel_cost": 2, "colour": "#5f9460"},
            "lake": {"symbol": "~", "walkable": False},
        },
        "map_size": 25,
        "map.tiles": "hex",
        "joining": {"at_start": 2, "every_steps": 8},
        "frontier": {
            "homelands": {"folk": {"capital": "plain", "terrain": MIX}},
            "neutral": MIX,
            "barriers": {"lake": 1},
            "expiry_steps": 15,
        },
        "ending.steps": 40,
    },
    "courtiers": {
        "players": 5,
        "map_size": 25,
        "game.sight": 3,
        "game.buildings.keep.exchange": 0.5,
        "game.buildings.wonder": {"max_level": 30, "cost": {"gold": 40}, "seconds": 90},
        "game.alliances": {"max_size": 3, "invitation_seconds": 100, "notice_seconds": 25},
        "game.wonder": True,
        "game.shipments": {"load": 50, "speed": 600},
        "game.words": ["peace", "strike"],
        "game.protection_seconds": 30,
        "game.loyalty": {"drop": 40, "regrowth_seconds": 5},
        "ending.steps": 40,
    },
}


class Showcase(NamedTuple):
    end: World
    worlds: dict[int, World]  # by step: every tenth
    replay: Replay


@cache
def showcase(name):
    end, worlds = play_at_random(load_scenario(BRAWL, SHOWCASES[name]), 1, rounds=200, every=10)
    return Showcase(end, worlds, replay_of(end))
