"""Over random games: the books balance to the unit, and no city is beyond saving."""

from collections import Counter

from hypothesis import assume
from support.games import over_random_games
from support.play import moments, played_out
from support.tiny import city

from fiefdom import load_scenario
from fiefdom.engine.codes import NONE, Happening, Refusal
from fiefdom.engine.layout import open_world
from fiefdom.engine.orders import Downgrade, Upgrade
from fiefdom.engine.state import HOUR

BIRTHS = ("started", "training_ordered", "event_appeared", "event_regrew")
DEATHS = ("attackers_lost", "defenders_lost", "captured", "disbanded")


def total(bodies):
    return sum(map(Counter, bodies), Counter())


def troops_of(city):
    return total(
        [city.garrison, city.away, *({batch.unit: batch.count} for batch in city.training_queue)]
    )


def test_random_play_reaches_every_kind_of_happening_and_often_captures():
    games = []

    @over_random_games(24)
    def play(scenario, seed):
        journal = played_out(scenario, seed).journal
        games.append({entry.kind for entry in journal if str(entry)})

    play()
    assert set().union(*games) == {happening.name.lower() for happening in Happening}
    assert sum("captured" in kinds for kinds in games) >= len(games) / 2


@over_random_games(12, starts=True)
def test_stock_is_what_was_produced_plus_what_the_journal_records(scenario, seed):
    world = played_out(scenario, seed)
    worlds, index = world.location
    state = open_world(worlds.settled(index))
    cities = state.cities[: state.city_rows]
    stocks, journal = cities["stock"][cities["owner"] != NONE], world.journal
    produced = state.players["counters"]["produced"][:-1].sum(axis=0)
    assert stocks.min() >= 0
    for column, name in enumerate(scenario.game.resources):
        recorded = sum(one.resources.get(name, 0) for one in journal if one.player is not None)
        assert stocks[:, column].sum() == produced[column] + recorded * HOUR


@over_random_games(12, starts=True)
def test_troops_are_those_raised_less_those_lost_and_each_is_in_one_place(scenario, seed):
    world = played_out(scenario, seed)
    journal, cities, armies = world.journal, world.cities(), world.armies()
    raised = total(entry.troops for entry in journal if entry.kind in BIRTHS)
    lost = total(entry.troops for entry in journal if entry.kind in DEATHS)
    assert raised == lost + total(map(troops_of, cities))
    stationed = [army for army in armies if army.mission == "stationed"]
    for one in cities:
        assert one.away == total(army.troops for army in armies if army.home == one.place)
        assert one.guests == total(army.troops for army in stationed if army.target == one.place)


@over_random_games(12, starts=True)
def test_population_and_points_follow_from_buildings_and_troops(scenario, seed):
    game = scenario.game
    for world in moments(scenario, seed, every=40):
        points = Counter()
        for one in world.cities():
            if one.event:
                continue
            people = sum(game.units[unit].population * n for unit, n in troops_of(one).items())
            for name, level in one.levels.items():
                kind = game.buildings[name]
                ordered = sum(job.change > 0 for job in one.build_queue if job.building == name)
                people += sum(kind.at(step).population for step in range(level + ordered + 1))
                points[one.owner] += max(0, level - kind.start_level)
            assert one.population == people
        assert points == Counter({row.player: row.points for row in world.standings()})


@over_random_games(12, starts=True)
def test_the_totals_in_a_view_equal_sums_over_buildings_cities_and_armies(scenario, seed):
    game = scenario.game

    def population(troops):
        return sum(game.units[unit].population * count for unit, count in troops.items())

    def boosted(city, levels, key):
        bonus = total(getattr(game.technologies[name].boosts, key) for name in city.technologies)
        plain = total(getattr(level, key) for level in levels)
        if game.terrain and key == "production":
            ground = game.terrain[world.atlas().terrain(city.place)]
            plain = {n: int(plain[n] * ground.production_for(city.nation)[n] + 1e-6) for n in plain}
        return Counter({name: int(amount * (1 + bonus[name])) for name, amount in plain.items()})

    for world in moments(scenario, seed, every=40):
        for player in world.movers[:1]:
            view, known = world.view(player), world.knowledge(player)
            levels = [game.buildings[name].at(level) for name, level in view.city.levels.items()]
            upkeep = total(game.units[u].upkeep for u in troops_of(view.city).elements())
            assert +Counter(view.city.income) == boosted(view.city, levels, "production") - upkeep
            assert view.city.storage == boosted(view.city, levels, "storage")
            assert view.city.housing == sum(level.housing for level in levels)
            assert view.income == sum(sum(one.income.values()) for one in known.cities)
            assert view.troop_population == population(total(map(troops_of, known.cities)))
            assert [march.population for march in (*view.attacks, *view.supports.values())] == [
                population(army.troops) for army in known.armies if army.home == view.city.place
            ]


@over_random_games(12, starts=True)
def test_counters_agree_with_the_journal(scenario, seed):
    world = played_out(scenario, seed)
    journal, dead = world.journal, Counter()
    as_player = Counter((entry.player, entry.kind) for entry in journal)
    as_other = Counter((entry.other_player, entry.kind) for entry in journal)
    loot = [entry for entry in journal if entry.kind == "looted"]
    for entry in journal:
        dead[entry.player, entry.kind] += sum(entry.troops.values())
    for player in range(scenario.players):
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
        }
        counters = world.counters(player)
        assert {name: counters[name] for name in expected} == expected


@over_random_games(12)
def test_outcomes_sum_to_zero_and_are_shared_within_a_team(scenario, seed):
    brief = load_scenario(scenario, {"ending.steps": 40})
    outcomes = [standing.outcome for standing in played_out(brief, seed).standings()]
    assert abs(sum(outcomes)) < 1e-9
    assert max(map(abs, outcomes)) <= 1
    assert all(len({outcomes[seat] for seat in side}) == 1 for side in scenario.sides)


@over_random_games(10, endings=False, switches=["research", "prerequisites", "teams"])
def test_a_city_that_is_pulled_down_after_random_play_can_grow_and_march_again(scenario, seed):
    world = next(moments(scenario, seed, every=50))
    world.advance(500)  # every army lands
    assume(not world.over)
    crowded = max((one for one in world.cities() if not one.event), key=lambda one: one.population)

    def do_all(job):
        orders = [job(city=crowded.place, building=name) for name in crowded.levels]
        while True:
            world.advance(400)  # the queue runs out, and the stores fill
            given = 0
            for order in orders:
                if world.refusal(crowded.owner, order) == Refusal.NONE:
                    world.order(crowded.owner, order)
                    given += 1
            if not given:
                return city(world, crowded.place)

    ruin, rebuilt = do_all(Downgrade), do_all(Upgrade)
    assert ruin.points == ruin.levels["camp"] == 0
    assert rebuilt.points > 0
    assert rebuilt.levels["camp"] > 0
