"""What holds in any game at any moment, worked out from the manual. Each function asserts it.

The tests over random games use these, and so does benchmarks/soak.py.
"""

import math
import random
from collections import Counter
from fractions import Fraction

import numpy as np
from support.features import expected_features
from support.play import living
from support.scramble import forget_surveys
from support.sight import Sight

from fiefdom.engine.game.knowledge import IncomingAttack
from fiefdom.engine.game.storage.saves import check_world
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.layout import open_world
from fiefdom.engine.state.rows import HOUR

BIRTHS = ("started", "training_ordered", "event_appeared", "event_regrew")
DEATHS = ("attackers_lost", "defenders_lost", "captured", "disbanded")


def total(bodies):
    """Whatever is zero is left out, and whatever is negative stays."""
    sums = Counter()
    for body in bodies:
        sums.update(body)
    return Counter({name: amount for name, amount in sums.items() if amount})


def troops_of(city):
    return total(
        [city.garrison, city.away, *({batch.unit: batch.count} for batch in city.training_queue)]
    )


def population_of(game, troops):
    return sum(game.units[unit].population * count for unit, count in troops.items())


def settled_state(world):
    worlds, index = world.location
    return open_world(worlds.book.rules, worlds.settled(index))


def illegal_counts(world):
    worlds, index = world.location
    return worlds.table("seats")["illegal_actions"][index].tolist()


def step_is_within_bounds(env, step):
    space, state = env.observation_space, env.state()
    assert ((space.low <= step.obs) & (step.obs <= space.high)).all()
    assert ((state >= 0) & (state <= 1)).all()
    assert np.isfinite(step.rewards).all()
    assert step.masks[..., 0].all()


def no_action_was_illegal(world):
    assert illegal_counts(world) == [0] * world.scenario.players


def it_is_fit_to_be_loaded(world):
    """Ranges, lists, counts and totals: the engine states these itself, to refuse damaged files."""
    worlds, index = world.location
    check_world(worlds.book_of(index), worlds.settled(index))


def totals_in_a_view_equal_sums_over_buildings_cities_and_armies(world):
    game = world.scenario.game

    def boosted(city, levels, key):
        bonus = total(getattr(game.technologies[name].boosts, key) for name in city.technologies)
        plain = total(getattr(level, key) for level in levels)
        if game.terrain and key == "production":
            factors = game.terrain[world.atlas().terrain(city.place)].production_for(city.nation)
            plain = {n: int(plain[n] * factors.get(n, 1) + 1e-6) for n in plain}
        return Counter({name: int(amount * (1 + bonus[name])) for name, amount in plain.items()})

    player = someone(world)
    view, known = world.view(player), world.knowledge(player)
    levels = [game.buildings[name].at(level) for name, level in view.city.levels.items()]
    upkeep = total(game.units[unit].upkeep for unit in troops_of(view.city).elements())
    production = boosted(view.city, levels, "production")
    if handicap := world.scenario.handicaps.get(player):
        share = Fraction(str(handicap.income))
        production = Counter({name: int(amount * share) for name, amount in production.items()})
    assert +Counter(view.city.income) == production - upkeep
    assert view.city.storage == boosted(view.city, levels, "storage")
    assert view.city.housing == sum(level.housing for level in levels)
    assert view.income == sum(sum(city.income.values()) for city in known.cities)
    assert view.troop_population == population_of(game, total(map(troops_of, known.cities)))
    assert [march.population for march in (*view.attacks, *view.supports.values())] == [
        population_of(game, army.troops) for army in known.armies if army.home == view.city.place
    ]


def the_cached_survey_equals_a_fresh_one(world):
    fresh = world.clone()
    forget_surveys(fresh)
    for player in world.movers:
        assert np.array_equal(world.observe(player), fresh.observe(player)), player
    player = someone(world)
    assert world.view(player) == fresh.view(player)


def features_and_threats_equal_a_walk_over_all_that_is_known(world):
    player = someone(world)
    shown = dict(zip(world.feature_names, world.observe(player).tolist(), strict=True))
    for name, value in expected_features(world, player).items():
        assert math.isclose(shown[name], value, abs_tol=1e-5), (name, shown[name], value)
    view, known = world.view(player), world.knowledge(player)
    for threat, places in (
        (view.threat, [city.place for city in known.cities]),
        (view.city_threat, [view.city.place]),
        *((holding.threat, [holding.place]) for holding in view.own + view.allies),
        *((march.threat, [march.target]) for march in view.supports.values()),
    ):
        attacks = [attack for attack in known.incoming if attack.target in places]
        assert (threat.count if threat else 0) == len(attacks)
        if threat:
            assert threat.arrival_second == attacks[0].arrival_second
            assert IncomingAttack(threat.arrival_second, threat.source, threat.target) in attacks


def slots_and_knowledge_equal_a_search_of_the_whole_map(world):
    player = someone(world)
    view, knowledge, sight = world.view(player), world.knowledge(player), Sight(world, player)
    here, slots = view.city.place, world.scenario.slots

    def places(cities):
        return [one.place for one in cities]

    def assert_nearest(shown, candidates, count, first=()):
        assert len(set(shown)) == len(shown)
        first = [
            place
            for place in first
            if count and place in {*candidates, *sight.highest_wonder(False)}
        ]
        assert set(first) <= set(shown) <= {*candidates, *first}
        rest = sorted(sight.distance(here, place) for place in candidates if place not in first)
        nearest = rest[: count - len(first)] + [sight.distance(here, place) for place in first]
        assert [sight.distance(here, place) for place in shown] == sorted(nearest)

    known, events = places(knowledge.rivals), places(knowledge.events)
    if shown := sight.shown_range():
        near = [place for place in known if sight.range_of(place) == shown]
        seen = [place for place in near if place not in sight.wonders] or places(view.rivals)
        seen = [place for place in seen if place in near][:1] or near[:1]
        assert len(seen) == 1
    else:
        seen = list(filter(sight.sees, places(sight.rivals)))
    assert known == sorted({*seen, *sight.wonders} - set(sight.eyes))
    assert events == [one.place for one in sight.cities if one.event and sight.sees(one.place)]

    if not world.scenario.fog:
        assert list(knowledge.other_cities) == [one for one in sight.cities if one.owner != player]
        assert len(knowledge.armies + knowledge.other_armies) == len(world.armies())

    homes = {one.place for one in sight.cities if one.owner == player}
    radius = min(slots.site_radius, world.scenario.sight or slots.site_radius)
    near = [tile for tile in sight.free_tiles() if sight.distance(tile, here) <= radius]
    assert_nearest(places(view.rivals), seen, slots.rivals, sight.highest_wonder(False))
    assert_nearest(places(view.events), events, slots.events)
    assert_nearest(places(view.own), homes - {here}, slots.own, sight.highest_wonder(True))
    assert_nearest(
        places(view.allies), set(sight.eyes) - homes, slots.allies, sight.highest_wonder(True)
    )
    assert_nearest(view.sites, list(filter(sight.sees, near)), slots.sites)
    hostile_slots_hold_the_most_pressing_attackers_with_no_rival_slot(world)


def hostile_slots_hold_the_most_pressing_attackers_with_no_rival_slot(world):
    player = someone(world)
    view, known = world.view(player), world.knowledge(player)
    homes, ranks = {city.place for city in known.cities}, {}
    for age, report in enumerate(reversed(known.reports)):
        if report.side == "defender":
            ranks.setdefault(report.source, (2, age))
    owners = {city.place: city.owner for city in known.allies}
    for attack in known.incoming:
        rank = attack.target != view.city.place, attack.arrival_second
        if attack.target not in homes:
            rank = 3, owners[attack.target], attack.arrival_second
        ranks[attack.source] = min(rank, ranks.get(attack.source, rank))
    for one in known.politics.dealings.values() if known.politics else ():
        if one.attacked_second:
            rank = 4, -one.attacked_second
            ranks[one.attacked_from] = min(rank, ranks.get(one.attacked_from, rank))
    for city in (*known.cities, *known.allies, *view.rivals):
        ranks.pop(city.place, None)
    shown = [city.place for city in view.hostile]
    assert len(set(shown)) == len(shown)
    assert [*map(ranks.get, shown)] == sorted(ranks.values())[: world.scenario.slots.hostile]


def stock_is_what_was_produced_plus_what_the_journal_records(world):
    state, journal = settled_state(world), world.journal
    cities = state.cities[: state.city_rows]
    stocks = cities["stock"][cities["owner"] != NONE]
    produced = state.players["counters"]["produced"][:-1].sum(axis=0)
    for column, name in enumerate(world.scenario.game.resources):
        recorded = sum(one.resources.get(name, 0) for one in journal if one.player is not None)
        assert stocks[:, column].sum() == produced[column] + recorded * HOUR, name


def cargo_is_on_its_way_or_was_unloaded_or_lost(world):
    unloading = [one for one in world.journal if one.kind in ("delivered", "merchants_returned")]
    shipped = -sum(sum(one.resources.values()) for one in world.journal if one.kind == "shipped")
    carried = sum(sum(one.cargo.values()) for one in world.shipments())
    assert shipped == carried + sum(one.amount + sum(one.resources.values()) for one in unloading)


def troops_are_those_raised_less_those_lost(world):
    journal = world.journal
    raised = total(entry.troops for entry in journal if entry.kind in BIRTHS)
    lost = total(entry.troops for entry in journal if entry.kind in DEATHS)
    assert raised == total([lost, *map(troops_of, world.cities())])


def counters_agree_with_the_journal(world):
    journal, dead, moved = world.journal, Counter(), Counter()
    as_player = Counter((entry.player, entry.kind) for entry in journal)
    as_other = Counter((entry.other_player, entry.kind) for entry in journal)
    loot = [entry for entry in journal if entry.kind == "looted"]
    for entry in journal:
        dead[entry.player, entry.kind] += sum(entry.troops.values())
        moved[entry.player, entry.kind] += sum(entry.resources.values())
    for player, counters in enumerate(world.all_counters()):
        gained = as_player[player, "founded"] + as_player[player, "captured"]
        expected = {
            "cities_owned": as_player[player, "started"] + gained - as_other[player, "captured"],
            "cities_founded": as_player[player, "founded"],
            "cities_captured": as_player[player, "captured"],
            "cities_lost": as_other[player, "captured"],
            "attacks_sent": as_player[player, "attack_sent"],
            "attacks_received": as_other[player, "battle"],
            "supports_sent": as_player[player, "support_sent"],
            "upgrades": as_player[player, "upgraded"],
            "downgrades": as_player[player, "downgraded"],
            "exchanges": as_player[player, "exchanged"],
            "researches": as_player[player, "researched"],
            "lost_attacking": dead[player, "attackers_lost"],
            "resources_looted": sum(one.amount for one in loot if one.other_player == player),
            "resources_lost_to_raids": sum(one.amount for one in loot if one.player == player),
            "invitations_sent": as_player[player, "invited"],
            "betrayals": as_player[player, "betrayed"],
            "shipments_sent": as_player[player, "shipped"],
            "resources_shipped": -moved[player, "shipped"],
            "resources_received": moved[player, "delivered"],
            "trades": as_player[player, "traded"],
            "words_said": as_player[player, "said"] + as_player[player, "told_allies"],
        }
        assert {name: counters[name] for name in expected} == expected, player


def outcomes_sum_to_zero_and_are_shared_within_a_team(world):
    outcomes = [standing.outcome for standing in world.standings()]
    assert abs(sum(outcomes)) < 1e-9
    assert max(map(abs, outcomes)) <= 1
    assert all(len({outcomes[seat] for seat in side}) == 1 for side in world.scenario.sides)


def someone(world):
    return random.Random(world.second).choice(living(world))


OF_ANY_WORLD = (
    no_action_was_illegal,
    it_is_fit_to_be_loaded,
    totals_in_a_view_equal_sums_over_buildings_cities_and_armies,
    the_cached_survey_equals_a_fresh_one,
    features_and_threats_equal_a_walk_over_all_that_is_known,
    slots_and_knowledge_equal_a_search_of_the_whole_map,
)
WITH_A_JOURNAL = (
    stock_is_what_was_produced_plus_what_the_journal_records,
    troops_are_those_raised_less_those_lost,
    counters_agree_with_the_journal,
)
ONCE_IT_IS_OVER = (outcomes_sum_to_zero_and_are_shared_within_a_team,)
