"""How the search bots play, and how a user's class plans."""

from pathlib import Path

import pytest

import fiefdom
from fiefdom.agents.search.model import ForwardModel
from fiefdom.agents.search.moves import SCRIPT
from fiefdom.engine.game.determinize.information_set import information_set_of
from fiefdom.engine.game.view_values import look

BOTS = ["osla", "mcts", "rhea"]


def model_of(world, options=""):
    worlds, index = world.location
    model = ForwardModel(worlds.book, fiefdom.make_agent(f"osla{options}").parameters)
    model.begin(information_set_of(worlds, index, 0), seed=0)
    return model


def held(world, move, turns=0):
    """What player 0 does now, under a move that began this many turns ago."""
    index = SCRIPT if move is None else world.action_names.index(move)
    view = look(*world.location, 0)[0][0]
    return world.action_names[model_of(world).follow(view, index, world.second, turns, 0)]


@pytest.mark.slow
@pytest.mark.parametrize("name", BOTS)
def test_a_search_wins_a_drill_that_its_script_loses(name):
    assert fiefdom.evaluate("rule", "drill-defend", games=2).wins == 0
    result = fiefdom.evaluate(f"{name}:budget=5000,horizon=50,stride=6", "drill-defend", games=2)
    assert (result.wins, result.illegal_actions) == (2, 0)


def test_a_game_is_the_same_alone_and_beside_others():
    bot, short = "rhea:budget=400,horizon=20,stride=8", {"ending.steps": 40}
    for row in fiefdom.evaluate(bot, "duel", "rule", games=2, overrides=short).rows:
        assignment = [bot, "rule"][:: 1 - 2 * row.seat]
        alone = fiefdom.match(assignment, "duel", row.seed, overrides=short).world.standings()[
            row.seat
        ]
        assert (alone.points, alone.outcome) == (row.points, row.outcome)


def test_a_bot_takes_over_a_game_that_is_under_way_and_turns_it():
    world = fiefdom.World("drill-defend", 0)
    fiefdom.roll_out(world, "rule", 1)
    left_alone = world.clone()
    fiefdom.roll_out(world, ["mcts:budget=2000,horizon=50,stride=6", "rusher"])
    fiefdom.roll_out(left_alone, ["idle", "rusher"])
    assert world.standings()[0].outcome > left_alone.standings()[0].outcome


def test_a_purchase_is_made_when_it_is_legal_and_saved_for_while_only_gold_is_short():
    rich, poor, full = (
        fiefdom.World("duel", 0, overrides={f"game.{key}": value})
        for key, value in [
            ("buildings.wall.cost.gold", 400),
            ("buildings.wall.cost.gold", 401),
            ("buildings.wall.population", 1000),
        ]
    )
    assert held(rich, "upgrade:wall") == "upgrade:wall"
    assert held(poor, "upgrade:wall") == "wait" != held(poor, None)
    assert held(full, "upgrade:wall") == held(full, None) != "wait"


def test_a_march_is_made_once_and_wait_holds_the_scripts_attacks_back():
    world = fiefdom.World("drill-raid", 0)
    march = "attack:rival3:assault"
    assert held(world, march) == march != held(world, march, turns=1) == held(world, None)
    assert held(world, None).startswith("attack:")
    assert held(world, "wait") == "wait"


def test_moves_that_are_alike_or_pointless_are_not_searched():
    world = fiefdom.World("drill-raid", 0)
    moves = [world.action_names[plan[0]] for plan in model_of(world).sequels(()) if len(plan) == 1]
    armies = [name.rpartition(":")[2] for name in moves if name.startswith("attack:rival0")]
    assert armies == ["scouts", "raid", "assault"]  # with only knights, "everything" is an assault
    assert not [name for name in moves if name.startswith(("downgrade", "found:site1"))]


def test_each_rollout_takes_its_horizon_from_the_budget():
    model = model_of(fiefdom.World("duel", 0), ":budget=1000,horizon=30")
    for plan in model.sequels(())[:3]:
        model.gain(plan, 0)
    assert model.steps_left == 1000 - (1 + 3) * 30


@pytest.mark.parametrize("name", BOTS)
def test_with_the_least_budget_a_bot_plays_as_its_script(name):
    short = {"ending.steps": 40}
    games = [
        fiefdom.match([bot, "rule"], "duel", 0, overrides=short).world.digest()
        for bot in (f"{name}:budget=1,script=turtle", "turtle", "rule")
    ]
    assert games[0] == games[1] != games[2]


def test_a_users_class_is_given_its_own_knowledge_and_view():
    class Witness:
        def act_knowledge(self, knowledge, view):
            assert knowledge.imagine(0).view(knowledge.player) == view
            return "upgrade:mine"

    game = fiefdom.match(["idle", Witness], "duel", 0, overrides={"ending.steps": 3})
    assert [standing.points for standing in game.world.standings()] == [0, 1]


@pytest.mark.slow
def test_a_users_planner_plays_in_a_process_of_its_own():
    example = Path(__file__).parents[3] / "examples" / "planning_bot.py"
    short = {"ending.steps": 3}
    results = fiefdom.tournament([example, "idle"], games=2, workers=1, overrides=short)
    assert [(one.win_rate, one.forfeits) for one in results.standings] == [(1, 0), (0, 0)]


def test_a_rollout_is_the_game_that_its_agents_would_have_played():
    world, short = fiefdom.World("duel", 5), {"ending.steps": 60}
    fiefdom.roll_out(world, "rule", 7)
    assert world.second == 7 * world.scenario.step_seconds
    world = fiefdom.World("duel", 5, overrides=short)
    fiefdom.roll_out(world, ["rule", "random"], 20)
    fiefdom.roll_out(world, ["rule", "random"])
    game = fiefdom.match(["rule", "random"], "duel", 5, overrides=short)
    assert world.digest() == game.world.digest()


@pytest.mark.parametrize(
    ("agents", "steps", "message"),
    [
        (["rule"] * 3, 1, "one agent, or one for each of the 2 seats, not 3"),
        ("rule", -1, "steps are a whole number"),
        ("rule", None, "has no step limit"),
    ],
)
def test_a_rollout_that_makes_no_sense_is_refused(agents, steps, message):
    world = fiefdom.World("duel", 0, overrides={"ending.steps": None})
    with pytest.raises(fiefdom.InputError, match=message):
        fiefdom.roll_out(world, agents, steps)
