"""`fiefdom play`, `serve`, `connect` and `mcp`: games in real time."""

import logging
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import fiefdom
from fiefdom.configs.errors import InputError
from fiefdom.configs.parsing.documents import parse_overrides

from . import options
from .options import NAME_OR_FILE, Words, argument, flag, option
from .output import emit_json

SPEED = "The game's seconds in a real one."
Against = Annotated[Words, option("SPEC...", "Who plays the other sides.", "the scenario's")]
FreshSeed = Annotated[int | None, option(None, "The same seed gives the same start.", "a new one")]


def play(
    scenario: Annotated[str, argument("[SCENARIO]", NAME_OR_FILE)] = "duel",
    against: Against = None,
    allies: Annotated[Words, option("SPEC...", "Who plays your teammates.", "as --against")] = None,
    seat: Annotated[int | None, option("N", "Yours.", "the scenario's, or 0")] = None,
    seed: FreshSeed = None,
    speed: Annotated[float | None, option("X", SPEED, "a step in 2 s")] = None,
    replay: Annotated[Path | None, option("FILE", "Where it goes.", "SCENARIO-1.replay")] = None,
    port: Annotated[int, option("N", "To listen at, on this machine alone.", "any")] = 0,
    no_open: Annotated[bool, flag("--no-open", "Start no browser.")] = False,
    settings: options.Set = None,
) -> None:
    """Play against agents, in the browser."""
    from fiefdom.server.playing import PlayOptions, play

    _show_log(logging.WARNING)
    rules, sides = (scenario, parse_overrides(settings or ())), (against or (), allies or ())
    play(PlayOptions(*rules, *sides, seat, seed, speed, replay), port, open_browser=not no_open)


def serve(
    data: Annotated[Path, option("DIR", "The world's folder. It goes on from there.")],
    scenario: Annotated[
        str | None, argument("[SCENARIO]", f"{NAME_OR_FILE} A new world needs one.", False)
    ] = None,
    speed: Annotated[float | None, option("X", SPEED, "as it was, or 1")] = None,
    seats: Annotated[int | None, option("N", "Of a new world.", "the scenario's")] = None,
    bots: Annotated[int | None, option("N", "That start a new world.", "a quarter")] = None,
    days: Annotated[
        float | None, option("N", "Game days that a new world lasts.", "no end")
    ] = None,
    seed: FreshSeed = None,
    bot: Annotated[Words, option("SPEC...", "Who joins as a bot.", "as it was, or npc")] = None,
    bot_hours: Annotated[
        float | None, option("H", "Game hours between bots, or 0 for none.", "as it was, or 6")
    ] = None,
    agent: Annotated[Words, option("SPEC...", "More for the administrator to seat.")] = None,
    host: Annotated[str, option("ADDRESS", "To listen on. 0.0.0.0 lets others in.")] = "127.0.0.1",
    port: Annotated[int, option("N", "To listen at. 0 takes any.")] = 8000,
    public_url: Annotated[str | None, option("URL", "Under which a proxy serves it.")] = None,
    new_admin: Annotated[bool, flag("--new-admin", "Invite another administrator.")] = False,
    settings: options.Set = None,
) -> None:
    """Run a lasting world, for people, bots and remote agents."""
    from fiefdom.server.founding import WorldTerms
    from fiefdom.server.serving import ServerOptions, serve

    _show_log(logging.INFO)
    rules = scenario, parse_overrides(settings or ()), WorldTerms(seats, bots, days, seed)
    given = ServerOptions(*rules, speed, bot or (), bot_hours, agent or (), new_admin)
    serve(data, given, host, port, public_url)


def connect(
    url: Annotated[str, argument("URL", "The server's. The token is in FIEFDOM_TOKEN.")],
    spec: Annotated[str, argument("SPEC", "The agent that plays.")],
    nation: Annotated[str | None, option("NAME", "If it has yet to join.", "any")] = None,
    direction: Annotated[str | None, option("NAME", "Likewise, as in north-east.", "any")] = None,
    seed: Annotated[int, option(None, "Of the agent's own draws.")] = 0,
    as_json: options.Json = False,
) -> None:
    """Let an agent play a seat on a server, until it is out or the game is over."""
    from fiefdom.server.remote.connect import connect
    from fiefdom.server.remote.link import TOKEN_VARIABLE, ServerLink

    _show_log(logging.INFO)
    with ServerLink(url, os.environ.get(TOKEN_VARIABLE)) as link:
        result = connect(link, spec, seed, nation=nation, direction=direction)
    if as_json:
        emit_json(result.to_json())
    else:
        print(f"seat {result.seat}: rank {result.rank}, outcome {result.outcome:+.3f}")
        print(f"{result.turns:,} turns, and {result.refused:,} moves refused")


def mcp(
    scenario: Annotated[str | None, argument("[SCENARIO]", NAME_OR_FILE, "duel")] = None,
    against: Against = None,
    seed: FreshSeed = None,
    url: Annotated[
        str | None, option("ADDRESS", "Play on this server instead, with FIEFDOM_TOKEN.")
    ] = None,
    settings: options.Set = None,
) -> None:
    """Let a language model play, as a Model Context Protocol server on stdin and stdout."""
    from fiefdom.server.remote.link import TOKEN_VARIABLE, ServerLink
    from fiefdom.server.remote.tools import PATIENCE_SECONDS, OwnGame, ServersGame, tool_server

    if url is None:
        with redirect_stdout(sys.stderr):  # an agent may print as it loads
            overrides = parse_overrides(settings or ())
            game = OwnGame(fiefdom.text_env(scenario or "duel", against, overrides=overrides), seed)
        tool_server(game).run()
    elif scenario or against or settings or seed is not None:
        raise InputError("with --url the server fixes the game; leave the rest out")
    else:
        with ServerLink(url, os.environ.get(TOKEN_VARIABLE), PATIENCE_SECONDS) as link:
            tool_server(ServersGame(link)).run()


def _show_log(level: int) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("fiefdom.server").setLevel(level)
