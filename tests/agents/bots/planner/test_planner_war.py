"""The strategy and military agents, in positions that are set up by hand."""

import numpy as np
import pytest
from support.planning import GROWN, Seated, staged

from fiefdom.agents.bots.planner.influence import PLACES, InfluenceMap, influence, place_at
from fiefdom.agents.bots.planner.schedule import Campaign, first_target
from fiefdom.agents.bots.planner.strategy import Stance
from fiefdom.engine.jit.records import table
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.sizes import SMALL
from fiefdom.orders import Attack

STEP = 60
ROOMY = {"game.buildings.farm.housing": 500}
RIVAL = 1, {"troops": {"axeman": 20, "scout": 1, "lord": 1}}


def attack(world, seat, target, **troops):
    world.order(seat, Attack(city=world.view(seat).city.place, target=target, troops=troops))


def attacked(troops, own=None, **parameters):
    world = staged((0, own or {}), RIVAL)
    attack(world, 1, world.view(0).city.place, **troops)
    return Seated(world, **parameters)


def campaign_of(gains, steps, free):
    campaign, (armies, targets) = table(Campaign, 1, sizes=SMALL)[0], np.shape(gains)
    campaign.army_count, campaign.target_count, campaign.free[:armies] = armies, targets, free
    campaign.gain[:armies, :targets], campaign.steps[:armies, :targets] = gains, steps
    return campaign


@pytest.mark.parametrize(("unit", "stance"), [("axeman", Stance.WAR), ("scout", Stance.PEACE)])
def test_an_attack_is_war_and_scouts_are_not(unit, stance):
    bot = attacked({unit: 1})
    assert bot.goals().stance == stance
    bot.world.advance(30 * STEP)
    assert Seated(bot.world).goals().stance == stance  # one that has just sat down knows it too


def test_war_ends_when_the_grudge_has_run_out():
    bot = attacked({"axeman": 1}, grudge=50)
    bot.goals()
    bot.world.advance(70 * STEP)
    assert bot.goals().stance == Stance.PEACE


@pytest.mark.parametrize(
    ("parameters", "stance"),
    [
        ({"daring": 0}, Stance.PEACE),
        ({}, Stance.PREPARATION),
        ({"daring": 0, "founding": 0}, Stance.PREPARATION),
    ],
)
def test_it_prepares_for_war_once_a_conqueror_is_cheap_or_it_cannot_grow(parameters, stance):
    assert Seated(staged((0, {"levels": GROWN})), **parameters).goals().stance == stance


def test_war_raises_the_goals_for_army_garrison_and_facilities():
    own = {"levels": GROWN}
    peace, war = Seated(staged((0, own)), daring=0), attacked({"axeman": 1}, own, daring=0)
    for goal in ("army", "garrison", "facilities"):
        assert war.goals()[goal] == pytest.approx(peace.goals()[goal] / war.settings.params.peace)


def test_an_army_that_was_seen_raises_its_citys_influence_which_fades_with_distance():
    bot = attacked({"axeman": 20}, {"troops": {"spearman": 40}})
    bot.world.advance(30 * STEP)
    bot.goals()
    view = bot.view()
    there, here = (
        influence(bot.rules, view, bot.settings, bot.memory[0], one.tile)[1]
        for one in (view.targets[0], view.city)
    )
    places = bot.world.view(0).city.place, bot.world.view(1).city.place
    apart = np.hypot(*np.subtract(*places)) / bot.settings.reach
    assert (there, here) == pytest.approx((20 * 35, 20 * 35 / (1 + apart**2)))


def test_a_full_memory_forgets_the_place_that_was_seen_longest_ago():
    memory = table(InfluenceMap, 1, sizes=SMALL)[0]
    for tile in range(PLACES):
        place_at(memory, tile).last_view = 0 if tile == 7 else 1
    place_at(memory, 100)
    assert set(memory.places["tile"]) == {*range(PLACES), 100} - {7}


def test_the_schedule_leaves_the_richest_target_to_the_army_that_can_take_no_other():
    gains, steps = [[100, 90], [100, 0]], [[10, 10], [10, 10]]
    assert first_target(campaign_of(gains, steps, [0, 0]), 48) == 1
    assert first_target(campaign_of(gains, steps, [0, 500]), 48) == 0
    assert first_target(campaign_of(gains, steps, [0, 0]), 4) == 0  # too few nodes to see it


def test_the_schedule_takes_a_near_target_before_a_far_one_that_is_richer():
    assert first_target(campaign_of([[120, 100]], [[20, 2]], [0]), 48) == 1
    assert first_target(campaign_of([[0, -5]], [[20, 2]], [0]), 48) == NONE


@pytest.mark.parametrize(
    ("troops", "parameters", "march"),
    [
        ({"knight": 60, "lord": 1}, {}, "attack:rival0:conquest"),
        ({"knight": 60, "lord": 1}, {"daring": 0}, None),  # at peace
        ({"knight": 3, "lord": 1}, {"mass": 0}, "attack:rival0:conquest"),
        ({"knight": 3, "lord": 1}, {"mass": 12}, None),
    ],
)
def test_an_army_marches_if_it_has_critical_mass_and_is_not_at_peace(troops, parameters, march):
    choice = Seated(
        staged((0, {"levels": GROWN, "troops": troops}), overrides=ROOMY), **parameters
    ).choice()
    assert (choice if choice.startswith("attack") else None) == march


def test_it_remembers_an_army_that_never_came_back():
    own = {"levels": GROWN, "troops": {"knight": 20}}
    bot = Seated(staged((0, own), (1, {"troops": {"spearman": 500}})))
    assert bot.play(1) == ["attack:rival0:assault"]
    bot.world.advance(30 * STEP)
    bot.choice()
    assert place_at(bot.memory[0], bot.view().targets[0].tile).setbacks == 1


def test_it_trains_defenders_when_a_conqueror_is_coming():
    own = {"levels": {"barracks": 1, "mine": 5}, "stock": {"gold": 800}}
    assert attacked({"axeman": 20, "lord": 1}, own, caution=0).choice().startswith("train:spear")
    assert not attacked({"axeman": 20}, own, caution=0).choice().startswith("train:spear")


def ally_under_attack(guards, **parameters):
    """Seat 4 marches on seat 1, too slowly for spearmen from seat 0 to be late."""
    cities = (0, guards), (4, {"troops": {"axeman": 20}})
    world = staged(
        *cities, scenario="teams", overrides={"game.units.axeman.speed": 9, "game.sight": 30}
    )
    host = world.view(1).city.place
    attack(world, 4, host, axeman=20)
    return Seated(world, **parameters)


@pytest.mark.parametrize("loyal", [True, False])
def test_an_attack_on_an_ally_is_war_and_its_defenders_go_to_help(loyal):
    bot = ally_under_attack({"troops": {"spearman": 30}}, loyal=loyal)
    assert (bot.goals().stance == Stance.WAR) == loyal
    while bot.world.view(1).threat:
        bot.play(1)
    assert bot.world.counters(4)["attacks_won"] == (not loyal)


def test_it_sends_no_help_that_would_come_too_late():
    bot = ally_under_attack({"troops": {"spearman": 30}})
    bot.world.advance(bot.world.view(1).threat.arrival_second - 2 * STEP)
    assert not bot.choice().startswith("support")


def test_it_raids_where_a_game_has_raids():
    raiding = ROOMY | {"game.armies.raid.raid": True, "game.combat.kind": "blended"}
    own, rival = {"levels": GROWN, "troops": {"knight": 30, "scout": 1}}, {"stock": {"gold": 800}}
    for overrides, army in ((ROOMY, "assault"), (raiding, "raid")):
        choices = Seated(staged((0, own), (1, rival), overrides=overrides)).play(25)
        marches = [one for one in choices if one.startswith("attack") and "scouts" not in one]
        assert marches[0] == f"attack:rival0:{army}"
