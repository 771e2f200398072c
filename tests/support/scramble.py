"""Changing all that one player cannot know, which is worked out here without the engine's fog."""

import numpy as np
from support.sight import Sight

from fiefdom.engine.jit.records import columns
from fiefdom.engine.mechanics.cities import raise_city
from fiefdom.engine.round import entries
from fiefdom.engine.state.codes import NONE, Happening, Mission
from fiefdom.engine.state.rows import FIRST_SUPPORT
from fiefdom.engine.state.tiles import place_of, tile_at

# Fields that only hold the tables together, or that say who is in the game and whose turn it is.
_CITY_FRAME = ("tile", "owner", "nation", "event", "links")
_ARMY_FRAME = ("mission", "home", "slot", "target", "next", "previous")
_PLAYER_FRAME = ("city_count", "hand", "turns_left", "first_threat", "rank", "outcome")
_PLAYER_FRAME += ("team", "team_size", "alliance", "next_ally", "inactive_second")
_TOTALS = ("points", "income", "troop_population", "technologies")  # of what the cities show
_OWN_COUNTS = ("cities_captured", "cities_founded", "killed_defending", "looted")  # they end games


def scramble(world, player, seed):
    """Overwrite, in place, each field that is not listed as known to `player`, and hide a city."""
    dice, (worlds, index) = np.random.default_rng(seed), world.location
    sight = Sight(world, player)
    team, shown = sight.team, sight.shown_range()
    free = map(tuple, dice.permutation(sight.free_tiles()).tolist())
    far = next(
        (tile for tile in free if sight.range_of(tile) > shown and not sight.sees(tile)), None
    )
    game = world.scenario.game
    if sight.rivals and far and not game.alliances:  # the league table counts cities
        _found_city(world, sight.rivals[0].owner, far)

    state = worlds.open(index)
    if fog := world.scenario.fog:
        _scramble_armies(state, player, team, dice)
    for row in range(state.city_rows if fog else 0):
        city = state.cities[row]
        if city.tile != NONE and city.owner != player:
            place = place_of(int(city.tile))
            seen = sight.sees(place) or (city.owner != NONE and sight.range_of(place) <= shown)
            seen, levels = seen or place in sight.wonders, city.levels.copy()
            shared = ("troop_population",) * (city.owner in team)
            _overwrite(state.cities, row, dice, _CITY_FRAME + ("points",) * bool(seen) + shared)
            if game.wonder:
                wonder = list(game.buildings).index(game.wonder.building)
                city.levels[wonder] = levels[wonder]
            if not game.technologies:
                city.studying = NONE
            if not seen and city.owner != NONE:
                city.nation = dice.integers(len(game.nations))
                if world.scenario.slots.hostile:
                    _change_owner(state, row, dice.choice([one.owner for one in sight.rivals]))
    reports = state.reports[: worlds.book.kept_reports].reshape(world.scenario.players, -1)
    for other in range(world.scenario.players):
        _overwrite(state.players["counters"], other, dice, _OWN_COUNTS * (other == player))
        if other != player:
            shown = ("points",) * (other in team or bool(game.alliances)) + _TOTALS * (not fog)
            _overwrite(state.players, other, dice, _PLAYER_FRAME + shown)
            _overwrite(reports, other, dice)
    if game.has_politics:
        _scramble_politics(state, player, worlds.book.rules.politics, dice)
    state.draws += 1
    forget_surveys(world)


def forget_surveys(world):
    worlds, index = world.location
    for cache in ("surroundings", "contacts", "lookouts"):
        worlds.table(cache)[index].view(np.uint8)[:] = 0
    entries.recount(worlds.book_of(index).table, worlds.buffers[index])


def _found_city(world, owner, place):
    worlds, index = world.location
    rules = worlds.book.rules
    tile, stock = tile_at(rules, *place), rules.founding_stock
    raise_city(rules, worlds.open(index), tile, owner, 0, stock, Happening.FOUNDED)
    worlds.grow_tables()


def _change_owner(state, row, owner):
    """Also in the attacks on it. Without hostile slots, their senders saw whose it was."""
    armies = state.armies[: state.army_rows]
    aimed = (armies["tile"] == state.cities[row].tile) & (armies["target_owner"] != NONE)
    aimed &= (armies["mission"] != Mission.UNUSED) & (armies["slot"] < FIRST_SUPPORT)
    state.cities[row].owner = armies["target_owner"][aimed] = owner


def _scramble_politics(state, player, rules, dice):
    relations = state.relations[:-1].reshape(-1, rules.relation_rows)
    for other in set(range(len(relations))) - {player}:
        _overwrite(state.diplomacy, other, dice, ("public",))
        _overwrite(relations, other, dice)
    for row in range(state.city_rows * rules.shipment_cap):
        if state.cities[row // rules.shipment_cap].owner != player:
            _overwrite(state.shipments, row, dice)


def _scramble_armies(state, player, team, dice):
    for row in range(state.army_rows):
        army = state.armies[row]
        if army.mission != Mission.UNUSED and state.cities[army.home].owner != player:
            incoming = army.mission == Mission.ATTACK and state.cities[army.target].owner in team
            _overwrite(
                state.armies, row, dice, _ARMY_FRAME + ("tile", "arrival_second") * bool(incoming)
            )


def _overwrite(table, row, dice, keep=()):
    """Small positive numbers are valid as counts, levels and indices alike."""
    for name, column in columns(table[row : row + 1], ""):
        if name.split(".")[1] not in keep:
            column[...] = dice.integers(1, 3, column.shape)
