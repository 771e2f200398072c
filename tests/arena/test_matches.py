import json

import pytest

import fiefdom


def test_a_match_is_the_game_that_a_world_of_its_seed_plays():
    short = {"ending.steps": 40}
    world = fiefdom.World("duel", 7, overrides=short, journal=True)
    bots = [fiefdom.make_agent("rule"), fiefdom.make_agent("random")]
    while not world.over:
        world.step({player: bots[player].choose(world, player) for player in world.movers})
    result = fiefdom.match(bots, "duel", 7, overrides=short)
    assert result.world.digest() == world.digest()
    assert result.journal == world.journal
    assert {one.player: one.counters for one in result.standings} == {
        player: world.counters(player) for player in (0, 1)
    }


def test_agents_take_the_seats_in_a_cycle_and_standings_come_best_first():
    result = fiefdom.match(["idle", "b=rule"], "skirmish", overrides={"ending.steps": 200})
    assert {one.player for one in result.standings if one.label == "b"} == {1, 3, 5, 7}
    ranks = [one.rank for one in result.standings]
    assert ranks == sorted(ranks)
    assert result.standings[0].agent == "rule-v0"


def test_a_game_that_ends_early_reports_how_and_when():
    target = fiefdom.World("duel", 0).standings()[0].points + 2
    result = fiefdom.match(["idle", "rule"], overrides={"ending.points": target})
    seconds, last = result.world.scenario.step_seconds, result.journal[-1]
    assert (result.ending, last.kind) == ("points", "ended")
    assert (result.steps - 1) * seconds < last.second <= result.steps * seconds
    assert [(one.label, one.result) for one in result.standings] == [
        ("rule", "win"),
        ("idle", "loss"),
    ]


def test_the_journal_is_in_the_json_only_when_it_is_asked_for():
    result = fiefdom.match("idle", overrides={"ending.steps": 2})
    journal = json.loads(json.dumps(result.to_json(journal=True)))["journal"]
    assert [entry["kind"] for entry in journal] == ["started", "started", "ended"]
    assert "journal" not in result.to_json()


def test_more_agents_than_seats_are_refused():
    with pytest.raises(fiefdom.InputError, match="2 seats, too few for 3 agents"):
        fiefdom.match(["idle"] * 3)
