"""The diplomat: each of its styles does what it says, and without politics it is a veteran."""

import pytest
from support.games import over_random_games
from support.invariants import no_action_was_illegal
from support.politics import ALLIANCES, FOUR, D, ally, desert
from support.tiny import A, B, C, build, give, tiny_world

import fiefdom
from fiefdom.orders import Invite

pytestmark = pytest.mark.slow


def council(agents, seed=0):
    world = fiefdom.World("council", seed, journal=True)
    fiefdom.roll_out(world, agents)
    return world


def choice(world, player, style="loyal"):
    return world.decode(player, fiefdom.make_agent(f"diplomat:style={style}").choose(world, player))


def test_without_politics_it_plays_as_a_veteran():
    worlds = [fiefdom.World("skirmish", 3) for _ in range(2)]
    for world, bot in zip(worlds, ("diplomat", "veteran"), strict=True):
        fiefdom.roll_out(world, bot)
    assert worlds[0].digest() == worlds[1].digest()


def test_it_accepts_the_strongest_inviter_whom_it_has_not_parted_from_unless_it_is_lone():
    world = tiny_world(ALLIANCES | {"slots.invitations": 3}, homes=FOUR)
    ally(world, A, D)
    desert(world, D)
    build(world, C, mill=2)
    build(world, D, mill=4)
    for inviter in (C, B, D):
        give(world, Invite(city=inviter, target=A))
    assert choice(world, 0).player == 2
    assert choice(world, 0, "lone").verb not in ("accept", "invite")


def test_loyal_diplomats_ally_trade_talk_help_and_feed_their_own_wonders():
    journal = [entry for seed in range(8) for entry in council("diplomat", seed).journal]
    kinds = {entry.kind for entry in journal}
    assert {"accepted", "traded", "told_allies", "delivered", "wonder_rammed"} <= kinds
    assert not {"notice_given", "betrayed"} & kinds
    assert {entry.subject for entry in journal if entry.kind in ("said", "told_allies")} == {
        *("peace", "help", "strike", "feed")
    }
    wonders = {one.place for one in journal if one.kind == "upgraded" and one.subject == "wonder"}
    assert {entry.other_place for entry in journal if entry.kind == "shipped"} <= wonders


def test_opportunists_betray_and_begin_no_wonder():
    world = council("diplomat:style=opportunist")
    assert any(entry.kind == "betrayed" for entry in world.journal)
    assert not any(entry.subject == "wonder" for entry in world.journal)


def test_a_lone_one_never_allies():
    world = council(["diplomat:style=lone", *["diplomat"] * 7])
    assert [counters["alliances_joined"] for counters in world.all_counters()][:2] == [0, 1]


@pytest.mark.parametrize("style", ["loyal", "opportunist"])
@over_random_games(8, always=["politics"])
def test_beside_the_older_bots_it_makes_no_illegal_action_in_any_game(style, scenario, seed):
    world, bots = fiefdom.World(scenario, seed), [f"diplomat:style={style}", "planner", "npc"]
    fiefdom.roll_out(world, [bots[seat % 4 % 3] for seat in range(scenario.players)], 150)
    no_action_was_illegal(world)
