"""Cheap talk."""

import pytest
from support.politics import ALLIANCES, WORDS, ally, politics
from support.tiny import A, B, C, give, tiny_world

from fiefdom import InputError, parallel_env
from fiefdom.engine.game.political_values import HeardWord
from fiefdom.orders import Say, Wait


def heard(world, player):
    return {other: one.word for other, one in politics(world, player).dealings.items() if one.word}


def test_a_word_reaches_only_its_hearers_who_keep_the_last_from_each_speaker():
    world = tiny_world(WORDS | ALLIANCES)
    ally(world, A, B)
    give(world, Say(city=A, word="peace", to=C))
    give(world, Say(city=A, word="help"))
    world.advance(5)
    give(world, Say(city=A, word="strike", about=C))
    assert heard(world, 0) == {}
    assert heard(world, 1) == {0: HeardWord("strike", 5, C)}
    assert heard(world, 2) == {0: HeardWord("peace", 0, None)}


def test_a_word_about_a_city_that_the_hearer_does_not_know_comes_without_it():
    world = tiny_world(WORDS | {"game.sight": 4})
    give(world, Say(city=C, word="strike", to=A, about=B))
    assert heard(world, 0) == {2: HeardWord("strike", 0, None)}
    assert [rival.place for rival in world.knowledge(0).rivals] == [C]
    assert str(world.journal[-1]).endswith("says strike to player_0, about (8, 9)")


def test_each_action_says_what_its_name_does():
    world = tiny_world(WORDS | ALLIANCES)
    ally(world, A, B)
    for name, order in {
        "say:rival0:peace": Say(city=A, word="peace", to=C),
        "say:allies:help": Say(city=A, word="help"),
        "say:allies:help:here": Say(city=A, word="help", about=A),
        "say:allies:strike:rival0": Say(city=A, word="strike", about=C),
        "say:allies:strike:rival1": None,
    }.items():
        assert world.decode(0, name) == order


def test_an_unknown_word_is_an_error_that_names_the_nearest():
    with pytest.raises(InputError, match="did you mean 'peace'"):
        give(tiny_world(WORDS), Say(city=A, word="peece", to=C))


def test_a_word_ends_a_wait():
    env = parallel_env("duel", overrides=WORDS)
    env.reset(seed=0)
    env.step({"player_0": 0, "player_1": Wait(until=6000)})
    for action, woken in [("wait", False), ("say:rival0:peace", True)]:
        infos = env.step({"player_0": env.action_names.index(action), "player_1": 0})[-1]
        assert (infos["player_1"]["action_mask"].sum() > 1) == woken
