"""Joining, orders that wait for their turn, previews, and the clock."""

import pytest
from support.servers import options, served, until

import fiefdom
from fiefdom.engine.mechanics.seats.placement import COMPASS
from fiefdom.server.founding import WorldTerms, lasting_scenario
from fiefdom.server.serving import ServerOptions

RICH = {"game.starting_stock.gold": 800, "game.buildings.barracks.start_level": 1}


def states(person):
    return {one["key"]: one["state"] for one in person.state()["orders"]}


@pytest.mark.parametrize("direction", COMPASS)
def test_a_joiner_is_placed_in_the_direction_that_they_ask_for(direction):
    world = fiefdom.World("realm", 0)
    x, y = world.view(world.add_player(direction=direction)).city.place
    words = {
        "west": x < 20,
        "east": x > 24,
        "north": y < 20,
        "south": y > 24,
    }  # past the middle block
    assert all(words[word] for word in direction.split("-"))


def test_a_person_gets_one_seat_with_the_nation_and_name_that_they_chose(council):
    ann = council.register("Ann")
    assert ann.refused("GET", "state")[0] == 409
    assert "did you mean 'horde'" in ann.refused("POST", "seat", nation="hord")[1]
    state = ann.ask("POST", "seat", nation="horde", direction="west", city="<b>Keep")
    [city] = state["cities"]
    assert city["nation"] == "horde"
    assert state["city_names"] == {"{},{}".format(*city["place"]): "<b>Keep"}
    assert state["players"]["0"] == {"name": "Bot 0", "bot": True, "person": False}
    assert ann.refused("POST", "seat") == (409, "you have seat 1 already")
    for name in "BCDE":
        council.join(name)
    assert "full" in council.register("Late").refused("POST", "seat")[1]


def test_each_order_takes_a_turn_and_is_checked_again_at_it(server):
    ann = server.join("Ann")
    for key in "abc":
        assert ann.order("upgrade", key, building="mine")["state"] == "waiting"
    server.play(2)  # a joiner acts when turns are next dealt
    assert states(ann) == {"a": "done", "b": "waiting", "c": "waiting"}
    server.play(2)
    assert states(ann) == {"a": "done", "b": "done", "c": "refused"}
    assert ann.ask("GET", "orders/c")["reason"] == "the queue is full"


def test_a_retry_acts_once_and_a_key_serves_one_order(server):
    ann, bob = server.join("Ann"), server.join("Bob")
    assert ann.order("upgrade", "same", building="mine") == ann.order(
        "upgrade", "same", building="mine"
    )
    bob.order("upgrade", "same", building="wall")
    server.play(3)
    assert ann.order("upgrade", "same", building="mine")["state"] == "done"
    other = {"verb": "upgrade", "city": ann.home, "building": "wall"}
    assert ann.refused("POST", "orders", "same", order=other)[0] == 409
    assert "Idempotency-Key" in ann.post("/api/orders", json={"order": other}).json()["error"]
    assert [job["building"] for job in ann.state()["cities"][0]["build_queue"]] == ["mine"]


def test_nobody_reaches_anothers_city_or_orders(server):
    ann, bob = server.join("Ann"), server.join("Bob")
    ann.order("upgrade", "hers", building="mine")
    x, y = ann.home
    theirs = {"verb": "upgrade", "city": ann.home, "building": "mine"}
    assert "has no city there" in bob.refused("POST", "orders", order=theirs)[1]
    assert bob.ask("POST", "preview", order=theirs)["cost"] == {}
    for call in (("GET", f"cities/{x}/{y}"), ("GET", "orders/hers"), ("DELETE", "orders/hers")):
        assert bob.refused(*call)[0] == 404
    assert bob.refused("PUT", f"cities/{x}/{y}/name", name="Mine")[0] == 404
    assert states(ann) == {"hers": "waiting"}


def test_a_plan_waits_for_its_price_and_holds_back_cheaper_ones_but_not_what_it_needs(tmp_path):
    with served(tmp_path, options(overrides={"game.starting_stock.gold": 0})) as server:
        ann = server.join("Ann")
        poor = ann.refused(
            "POST", "orders", order={"verb": "upgrade", "city": ann.home, "building": "wall"}
        )
        assert poor == (409, "the city cannot pay for it (it costs 70 gold, affordable in 252 s)")
        ann.order("train", "scout", True, unit="scout", count=1)  # it needs the barracks
        ann.order("upgrade", "barracks", True, building="barracks")
        ann.order("upgrade", "wall", True, building="wall")
        server.play(8)  # 120 gold take 432 s
        assert set(states(ann).values()) == {"waiting"}
        server.play(1)
        assert states(ann) == {"scout": "waiting", "barracks": "done", "wall": "waiting"}
        server.play(10)
        assert set(states(ann).values()) == {"done"}


def test_a_plan_that_the_store_cannot_hold_lets_the_next_one_pass(tmp_path):
    dear = RICH | {"game.buildings.wall.cost.gold": 900, "game.buildings.wall.max_level": 1}
    with served(tmp_path, options(overrides=dear)) as server:
        ann = server.join("Ann")
        for building in ("wall", "vault"):
            ann.order("upgrade", building, True, building=building)
        server.play(20)
        assert set(states(ann).values()) == {"done"}


@pytest.mark.parametrize("scenario", ["duel", "highlands"])
def test_a_preview_says_what_an_order_then_costs_takes_and_does(tmp_path, scenario):
    rules = RICH | {"game.sight": None, "fog": scenario == "duel", "map_size": 16}
    with served(tmp_path, options(scenario, rules, seats=2)) as server:
        ann = server.join("Ann")
        server.play()
        offers = ann.ask("GET", "cities/{}/{}".format(*ann.home))
        [axes] = (one for one in offers["units"] if one["order"]["unit"] == "axeman")
        assert (axes["order"]["count"], axes["cost"]) == (20, {"gold": 800})
        ann.ask("POST", "orders", order=axes["order"])
        server.play(axes["seconds"] // 60)
        assert ann.state()["cities"][0]["garrison"] == {"axeman": 20}

        target = ann.state()["rivals"][0]["place"]
        attack = {"verb": "attack", "city": ann.home, "target": target, "troops": {"axeman": 10}}
        for first in (True, False):
            said, now = ann.ask("POST", "preview", order=attack), ann.state()["clock"]["second"]
            ann.ask("POST", "orders", order=attack)
            server.play(said["seconds"] // 60 + 1)
            report = ann.state()["reports"][-1]
            assert report["second"] == now + said["seconds"]
            if first and scenario == "duel":
                assert said["battle"] is None
            else:
                assert said["battle"]["attack_won"]
                assert said["battle"]["attackers_lost"] == report["attackers_lost"] != {}


def test_a_bot_plays_the_seat_until_it_is_taken_back(tmp_path):
    with served(tmp_path, options(bots=["rule"])) as server:
        ann = server.join("Ann")
        ann.ask("PUT", "seat/caretaker", on=True)
        order = {"verb": "upgrade", "city": ann.home, "building": "wall"}
        assert "take it back" in ann.refused("POST", "orders", order=order)[1]
        server.play(20)
        assert ann.state()["players"][str(ann.seat)]["bot"]
        ann.ask("PUT", "seat/caretaker", on=False)
        server.play(30)
        points = ann.state()["cities"][0]["points"]
        server.play(30)
        assert ann.state()["cities"][0]["points"] == points > 0


def test_bots_join_at_intervals_until_they_have_half_of_the_seats(tmp_path):
    with served(tmp_path, options(bot_hours=0.05)) as server:  # every third step
        counts = []
        for _ in range(4):
            counts.append(len(server.game.seats.holders))
            server.play(3)
        assert counts == [1, 2, 3, 3]


def test_the_clock_runs_by_itself_and_each_round_is_pushed(tmp_path):
    with served(tmp_path, options(speed=6000, days=0.02), paused=False) as server:
        with server.register("Ann").stream("GET", "/api/events") as stream:
            assert any('"over": true' in line for line in stream.iter_lines())
        assert server.game.world.second == 29 * 60
        until(lambda: not server.site.listeners._by_account)


def test_a_round_keeps_its_progress_through_a_change_of_speed_and_a_restart(tmp_path):
    with served(tmp_path) as server:
        server.do(server.site.clock._start_interval, 0.25)
        assert server.admin().ask("PUT", "admin/clock", speed=0.5)["next_round_in"] == 60 / 4 / 0.5
    with served(tmp_path, ServerOptions()) as server:
        assert server.site.clock.read().next_round_in == 30


def test_a_lasting_world_stays_open_and_keeps_its_share_of_players_out():
    world = fiefdom.World(lasting_scenario(fiefdom.load_scenario("frontier"), WorldTerms()), 0)
    world.advance(200 * 60)
    assert world.add_player() == 1
    fewer = lasting_scenario(fiefdom.load_scenario("barbarians"), WorldTerms(30))
    assert fewer.ending.players_out == 72 * 30 // 107


def test_messages_reach_only_their_readers(council):
    ann, bob, cy = map(council.join, ("Ann", "Bob", "Cy"))

    def texts(person):
        return [one["text"] for one in person.ask("GET", "messages")["messages"]]

    assert ann.refused("POST", "messages", recipient=None, text="Hello")[1] == "you have no allies"
    assert "is a bot" in ann.refused("POST", "messages", recipient=0, text="Hello")[1]
    assert ann.refused("POST", "messages", recipient=5, text="Hello")[0] == 404
    for _ in range(2):
        ann.ask("POST", "messages", "once", recipient=bob.seat, text=" Join\r\nme ")
    ann.order("invite", target=bob.home)
    council.play(2)
    bob.order("accept", player=ann.seat)
    council.play()
    bob.ask("POST", "messages", recipient=None, text="For us")
    assert texts(ann) == texts(bob) == ["For us", "Join\nme"]
    assert texts(cy) == []
    assert [one.state()["unread"] for one in (ann, bob, cy)] == [1, 1, 0]
    bob.ask("PUT", "messages/read", number=10**6)
    assert cy.ask("POST", "messages", recipient=bob.seat, text="And me?")["number"] == 1
    assert bob.state()["unread"] == 1
    league = cy.ask("GET", "league", search="AN")
    assert [(one["player"], one["allies"]) for one in league["rows"]] == [(ann.seat, [bob.seat])]
