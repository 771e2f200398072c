"""Who may do what, and the guards round every request."""

import re

import pytest
from support.servers import PASSWORD, served

from fiefdom.server import limits
from fiefdom.server.errors import RequestError


def sign_in(server, name, password=PASSWORD):
    return server.client().call("POST", "sessions", name=name, password=password)


def test_a_name_is_one_account_however_it_is_typed_and_a_wrong_password_opens_nothing(server):
    server.register(" Zoe\u0308  Ash ")
    taken = server.client().refused("POST", "accounts", name="ZO\u00cb ASH", password=PASSWORD)
    assert taken == (409, "the name 'ZO\u00cb ASH' is taken")
    token = sign_in(server, "zo\u00eb ash").json()["token"]
    assert server.client(token).ask("GET", "me")["name"] == "Zo\u00eb Ash"
    wrong, unknown = sign_in(server, "Zo\u00eb Ash", "not that one"), sign_in(server, "Nobody")
    assert (wrong.status_code, wrong.text) == (401, unknown.text)
    for name in ("a\u202eb", "\u3164", "x" * 25, "Bot 7", "a\x00", " "):
        assert (
            server.client().call("POST", "accounts", name=name, password=PASSWORD).is_client_error
        )
    stored = b"".join(file.read_bytes() for file in server.site.database.path.parent.glob("world*"))
    assert b"$argon2id$" in stored
    assert PASSWORD.encode() not in stored
    assert token.encode() not in stored


def test_every_route_but_the_first_few_needs_a_token_and_the_admins_need_an_admins_session(server):
    root, ann = server.admin(), server.join("Ann")
    agent = server.client(root.ask("POST", "tokens", label="mine")["token"])
    routes = server.client().get("/openapi.json").json()["paths"]
    calls = [(m.upper(), re.sub("{.*?}", "1", path)) for path in routes for m in routes[path]]
    nobody = server.client("fief_unknown")
    opened = {call for call in calls if nobody.request(*call).status_code != 401}
    public = {"/healthz", "/api/about"}, {"/api/accounts", "/api/sessions"}
    assert opened == {
        (m, path) for m, some in zip(("GET", "POST"), public, strict=True) for path in some
    }
    admins = [call for call in calls if "/admin/" in call[1]]
    assert len(admins) == 12
    assert {one.request(*call).status_code for call in admins for one in (ann, agent)} == {403}
    assert agent.refused("POST", "tokens", label="more")[0] == 403
    assert agent.refused("PUT", "password", old=PASSWORD, new=PASSWORD)[0] == 403
    assert root.refused("PUT", "clock", paused=False)[0] == 404  # that is `fiefdom play`'s


def test_only_the_invitation_makes_an_admin_and_only_once(server):
    invitation, given = server.site.invitation, {"name": "Eve", "password": PASSWORD}
    assert not server.register("First").ask("GET", "me")["admin"]
    assert server.client().refused("POST", "accounts", **given, invitation="")[0] == 403
    assert server.admin().ask("GET", "me")["admin"]
    for used in (invitation, ""):
        assert server.client().refused("POST", "accounts", **given, invitation=used)[0] == 403


def test_a_token_ends_with_its_revoking_a_new_password_a_reset_or_a_ban(server):
    root, ann = server.admin(), server.join("Ann")

    def agent(owner):
        made = server.client(owner.ask("POST", "tokens", label="bot")["token"])
        assert made.state()["player"] == ann.seat
        return made

    first = agent(ann)
    with first.stream("GET", "/api/events") as stream:
        lines = stream.iter_lines()
        assert next(lines) == "event: clock"
        ann.ask("DELETE", "tokens", label="bot")
        assert "event: clock" not in list(lines)  # it ends
    assert first.refused("GET", "state")[0] == 401

    second = agent(ann)
    assert ann.refused("PUT", "password", old="a mistake", new="another one")[0] == 403
    renewed = server.client(ann.ask("PUT", "password", old=PASSWORD, new="another one")["token"])
    assert [one.call("GET", "me").status_code for one in (ann, second, renewed)] == [401, 401, 200]

    password = root.ask("POST", "admin/accounts/2/password")["password"]
    assert renewed.refused("GET", "me")[0] == sign_in(server, "Ann", "another one").status_code
    last = server.client(sign_in(server, "Ann", password).json()["token"])
    last.home = ann.home
    last.order("upgrade", building="mine")
    root.ask("PUT", "admin/accounts/2/ban", banned=True)
    assert (last.refused("GET", "me")[0], sign_in(server, "Ann", password).status_code) == (
        401,
        403,
    )
    root.ask("PUT", "admin/accounts/2/ban", banned=False)
    back = server.client(sign_in(server, "Ann", password).json()["token"])
    assert [one["state"] for one in back.state()["orders"]] == ["cancelled"]
    back.ask("DELETE", "sessions/current")
    assert back.refused("GET", "me")[0] == 401


def test_other_sites_and_other_names_are_refused(tmp_path):
    with served(tmp_path, public_url="https://world.example:443") as server:
        ann = server.register("Ann")

        def status(**headers):
            given = {name.replace("_", "-"): value for name, value in headers.items()}
            return ann.get("/api/me", headers=given).status_code

        assert status(Origin=server.url, Sec_Fetch_Site="same-origin") == 200
        assert status(Host="world.example", Origin="https://world.example") == 200
        assert status(Host=f"localhost:{server.port}") == 200
        assert status(Host="rebound.example", Origin="http://rebound.example") == 403
        for origin in ("null", "http://127.0.0.1:1", "https://world.example.evil.example"):
            assert status(Origin=origin) == 403
        assert status(Sec_Fetch_Site="cross-site") == 403
        body = f'{{"name": "Ann", "password": "{PASSWORD}"}}'  # as a form elsewhere could send it
        forged = ann.post("/api/sessions", content=body, headers={"Content-Type": "text/plain"})
        assert forged.status_code == 422
        assert "frame-ancestors 'none'" in ann.get("/").headers["Content-Security-Policy"]


def test_what_passes_a_limit_is_refused(server):
    ann = server.join("Ann")
    assert ann.post("/api/orders", content=b" " * (limits.MAX_BODY_BYTES + 1)).status_code == 413
    for _ in range(limits.MAX_WAITING_ORDERS):
        ann.order("upgrade", building="mine", planned=True)
    order = {"verb": "upgrade", "city": ann.home, "building": "mine"}
    assert ann.refused("POST", "orders", order=order)[1].startswith("20 orders are waiting")
    for _ in range(2 * limits.GUESSES.most):
        assert sign_in(server, "Ann").status_code == 201
    assert ann.refused("GET", "me")[0] == 401  # it was the oldest of too many sessions
    statuses = [sign_in(server, "ann", "a guess").status_code for _ in range(11)]
    assert statuses == [401] * 10 + [429]
    assert 0 < int(sign_in(server, "Ann").headers["Retry-After"]) <= limits.GUESSES.seconds


@pytest.mark.parametrize("rate", [limits.MESSAGES, limits.DAILY_MESSAGES])
def test_messages_are_limited_by_the_minute_and_by_the_day(server, rate):
    ann, bob = server.join("Ann"), server.join("Bob")
    server.site.limiter.spend(rate, server.site.accounts.caller(ann.token).id, rate.most - 1)
    ann.ask("POST", "messages", recipient=bob.seat, text="Hello")
    assert ann.refused("POST", "messages", recipient=bob.seat, text="Again")[0] == 429


def test_a_rate_is_counted_for_each_client_and_starts_anew(monkeypatch):
    limiter, rate, now = limits.RateLimiter(), limits.Rate(2, 10, "things"), [100.0]
    monkeypatch.setattr("fiefdom.server.limits.time.monotonic", lambda: now[0])
    limiter.spend(rate, "Ann", 2)
    limiter.spend(rate, "Bob")
    now[0] = 106.5
    with pytest.raises(RequestError, match="2 things in 10 s; try again in 4 s"):
        limiter.spend(rate, "Ann")
    now[0] = 110
    limiter.spend(rate, "Ann", 2)
