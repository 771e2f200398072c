"""The administrator's tool."""

import pytest
from support.servers import options, served

from fiefdom.server.serving import ServerOptions


def test_a_bot_is_added_once_paused_resumed_and_taken_off(server):
    root = server.admin()

    def grows():
        server.play(40)  # what it has ordered is finished by then
        before = root.ask("GET", "admin/seats", search="Bot 1")[0]["points"]
        server.play(40)
        return root.ask("GET", "admin/seats", search="Bot 1")[0]["points"] > before

    added = [root.ask("POST", "admin/seats", "once", agent="rule-v0") for _ in range(2)]
    assert [one["seat"] for one in added] == [1, 1]
    assert grows()
    root.ask("PUT", "admin/seats/1", agent="rule-v0", paused=True)
    assert not grows()
    root.ask("PUT", "admin/seats/1", agent="champion-v0")
    assert grows()
    root.ask("PUT", "admin/seats/1", agent=None)
    assert not grows()
    assert root.ask("GET", "admin/log")[0]["text"] == "Root gave seat 1 to no bot."


def test_no_request_names_code_or_a_file(server, tmp_path):
    root, bot, mark = server.admin(), tmp_path / "mine.py", tmp_path / "ran"
    bot.write_text(f"open({str(mark)!r}, 'w').close()")
    for agent in (str(bot), "json", "rule-v0:aggression=1", f"champion-v0:network={bot}"):
        for call in (("POST", "admin/seats"), ("PUT", "admin/seats/0")):
            assert root.refused(*call, agent=agent)[1].startswith("unknown agent")
    assert not mark.exists()


def test_a_configured_agent_waits_only_in_the_seat_where_it_fails_and_is_logged_once(tmp_path):
    bot = tmp_path / "mine.py"
    bot.write_text(
        "class Mine:\n    def act_view(self, view):\n        return 1 // (view.player != 1)\n"
    )
    with served(tmp_path / "world", options(first_bots=3, agents=[f"shaky={bot}"])) as server:
        root = server.admin()
        assert "shaky" in root.ask("GET", "admin/overview")["agents"]
        for seat in range(3):
            root.ask("PUT", f"admin/seats/{seat}", agent="shaky")
        server.play(6)
        assert [one["points"] > 0 for one in root.ask("GET", "admin/seats")] == [True, False, True]
        assert sum("ZeroDivisionError" in one["text"] for one in root.ask("GET", "admin/log")) == 1


@pytest.mark.parametrize("chosen", ["defensive", None])
def test_an_npcs_city_keeps_the_strategy_that_it_is_given_across_a_restart(tmp_path, chosen):
    with served(tmp_path, options(first_bots=2, bots=["npc", "idle"])) as server:
        root = server.admin()
        assert root.refused("GET", "admin/seats/1/cities")[0] == 409
        [city] = root.ask("GET", "admin/seats/0/cities")
        path = "admin/seats/0/cities/{}/{}".format(*city["place"])
        root.ask("PUT", path, strategy="defensive")
        root.ask("PUT", path, strategy=chosen)
    with served(tmp_path, ServerOptions()) as server:
        root, plans = server.client(root.token), []
        for _ in range(15):
            server.play(10)
            cities = root.ask("GET", "admin/seats/0/cities")
            plans += [one["plan"] for one in cities if one["place"] == city["place"]]
        goals = {tuple(plan["goal"]) for plan in plans if plan["goal"]}
        if chosen:
            assert ({plan["strategy"] for plan in plans}, goals) == ({"defensive"}, set())
        else:  # an only city attacks
            assert plans[0]["strategy"] == "offensive"
            assert goals == {server.game.world.view(1).city.place}
