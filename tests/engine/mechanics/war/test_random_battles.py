"""Over random games and armies: the engine's battles equal the oracle's."""

import random

import pytest
from support import oracle
from support.games import over_random_games
from support.play import moments

from fiefdom.engine.mechanics.war import combat
from fiefdom.engine.tables.encoding import spread
from fiefdom.engine.tables.rulebook import rulebook_of


@pytest.mark.slow
@over_random_games(20)
def test_the_combat_kernel_agrees_with_the_oracle(scenario, seed):
    book, dice = rulebook_of(scenario), random.Random(seed)

    def army(most):
        return {unit: dice.randint(1, most) for unit in book.units if dice.random() < 0.5}

    for _ in range(25):
        attackers, defenders = army(dice.choice([3, 30])), army(dice.choice([3, 300]))
        level = dice.randint(0, scenario.game.buildings["wall"].max_level)
        battle = combat.new_battle(book.rules)
        spread(battle.attackers, attackers, book.units)
        spread(battle.defenders, defenders, book.units)
        battle.wall, battle.wall_level = book.buildings.index("wall"), level
        battle.raid = raid = scenario.game.combat.kind == "blended" and dice.random() < 0.5
        combat.fight(book.rules, battle)
        assert oracle.fight(scenario.game, attackers, defenders, level, raid) == (
            battle.won,
            book.name_troops(battle.attackers - battle.attackers_lost),
            book.name_troops(battle.defenders - battle.defenders_lost),
            battle.wall_level,
        )


@over_random_games(12, switches=["teams", "joining"])  # a report names neither research nor a raid
def test_the_battles_of_random_play_agree_with_the_oracle(scenario, seed):
    def left(troops, lost):
        return {unit: n - lost.get(unit, 0) for unit, n in troops.items() if n > lost.get(unit, 0)}

    for world in moments(scenario, seed, every=80):
        for player in range(scenario.players):
            for told in world.knowledge(player).reports:
                if told.side == "defender":
                    sides = told.attackers, told.defenders
                    assert oracle.fight(scenario.game, *sides, told.wall_before) == (
                        told.attack_won,
                        left(told.attackers, told.attackers_lost),
                        left(told.defenders, told.defenders_lost),
                        told.wall_after,
                    )
