"""Nothing hidden shows in any answer, and no request makes the server fail."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.checks import not_a_server_error
from support.scramble import scramble
from support.servers import POLITICS, options, played, served

import fiefdom
from fiefdom.server import limits


def everything_told(person):
    state = person.state()
    [home, *_] = (city["place"] for city in state["cities"])
    answers = [
        person.call("GET", path)
        for path in (
            "about",
            "game",
            "me",
            "state",
            "league",
            "messages",
            "observation",
            "text/rules",
        )
    ]
    answers += [
        person.call("GET", "observation", map_radius=4),
        person.call("POST", "text/account"),
    ]
    answers.append(person.call("GET", "cities/{}/{}".format(*home)))
    unit = answers[-1].json()["units"][0]["order"]["unit"]
    for target in [[x, y] for x in range(0, 25, 6) for y in range(0, 25, 6)] + [
        city["place"] for city in state["rivals"]
    ]:
        for order in (
            {"verb": "found"},
            {"verb": "attack", "troops": {unit: 1}},
            {"verb": "invite"},
        ):
            answers.append(
                person.call("POST", "preview", order=order | {"city": home, "target": target})
            )
    answers += [person.call("POST", "messages", recipient=seat, text="x") for seat in range(8, 14)]
    for city in state["rivals"]:  # these are refused, so they change nothing
        order = {"verb": "attack", "city": home, "target": city["place"], "troops": {unit: 10**6}}
        answers.append(person.call("POST", "orders", order=order))
        reply = "attack ({}, {}) with 1000000 {} from ({}, {})".format(*city["place"], unit, *home)
        answers.append(person.call("POST", "text/orders", reply=reply))
    imagined = fiefdom.World.from_bytes(person.call("GET", "imagined-world").content)
    return [(one.status_code, one.content) for one in answers], imagined.digest()


@pytest.fixture
def _no_rates(monkeypatch):
    monkeypatch.setattr(limits.RateLimiter, "spend", lambda *_: None)


@pytest.mark.slow
@pytest.mark.usefixtures("_no_rates")
@pytest.mark.parametrize("scenario", ["council", "highlands"])
def test_scrambling_all_that_a_player_cannot_know_changes_no_answer(tmp_path, scenario):
    rules = {"game.sight": 4, "map_size": 25, "placement.cities_per_block": 1, "players": 14}
    rules |= {"placement.kind": "rings", "placement.block_size": 5}
    with served(tmp_path, options(scenario, rules, 14, 13, bots=["rule"])) as server:
        ann = server.join("Ann")
        ann.ask("PUT", "seat/caretaker", on=True)
        server.play(200)
        ann.ask("PUT", "seat/caretaker", on=False)
        ann.call("POST", "text/account")
        before, digest = everything_told(ann), server.game.world.digest()
        server.do(scramble, server.game.world, ann.seat, 0)
        server.game.knowledge.cache_clear()
        assert server.game.world.digest() != digest
        after = everything_told(ann)
        for one, other in zip(before[0], after[0], strict=True):
            assert one == other
        assert after == before
        assert sum(status == 200 for status, _ in before[0]) > 80
        server.do(server.site.database.stop, "it is scrambled")


def fuzz(server, person, wanted):
    """A few valid requests for each route. The manual has the command for a long run."""
    schema = schemathesis.openapi.from_dict(person.get("/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    brief = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
    for operation in (tried := [one for one in operations if wanted(one.label)]):

        @seed(0)
        @settings(max_examples=4, phases=[Phase.generate], **brief)
        @given(operation.as_strategy())
        def answer(case):
            response = case.call(server.url, headers={"Authorization": f"Bearer {person.token}"})
            case.validate_response(response, checks=[not_a_server_error])

        answer()
    assert person.get("/healthz").status_code == person.call("GET", "state").status_code == 200
    return len(tried)


@pytest.mark.slow
@pytest.mark.usefixtures("_no_rates")
def test_schemathesis_finds_no_server_error(tmp_path):
    with served(tmp_path, options("council", POLITICS)) as server:
        root = server.admin()
        root.ask("POST", "seat")
        endless_or_last = "/events", "/sessions/current"
        assert fuzz(server, root, lambda label: not label.endswith(endless_or_last)) > 35
    with played(overrides={"ending.steps": 9}, replay=tmp_path / "game.replay") as server:
        assert fuzz(server, server.person, lambda label: "clock" in label) == 2
