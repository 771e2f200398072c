import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import fiefdom
from fiefdom import InputError, make_agent
from fiefdom.agents.hosted import isolation
from fiefdom.agents.hosted.bundles import bundle_spec
from fiefdom.agents.hosted.isolation import Isolation
from fiefdom.arena.games import LineUp, finite_rulebook, play_in
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.state.seeds import seat_streams

pytestmark = pytest.mark.slow

# On its nth turn it takes a legal action that depends on n, so its memory shows in the game.
STUDENT = """
import utils

class Bot:
    def reset(self, seed):
        self.seed, self.turns = seed, 0

    def act_view(self, view):
        self.turns += 1
        return utils.choose(self, view.legal_actions)
"""
UTILS = """
import os, sys, time
{top}

def choose(bot, legal):
    {first}
    return legal[bot.turns * {stride} % len(legal)]
"""


@pytest.fixture
def enter(tmp_path, monkeypatch):
    """Opens an agent in a process of its own, with its log in `log`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    agents = []

    def enter(spec, move_seconds=30, log="log", **terms):
        terms = Isolation(move_seconds, tmp_path / log, **terms)
        agents.append(bundle_spec(spec).open(tmp_path / "scratch", isolate=terms))
        return agents[-1]

    yield enter
    for agent in agents:
        agent.close()


def student(name, first="pass", top="", stride=1):
    Path(name).mkdir()
    Path(name, "agent.py").write_text(STUDENT)
    Path(name, "utils.py").write_text(UTILS.format(first=first, top=top, stride=stride))
    return name


def play(agents, line_ups):
    """The digest of each game's final world."""
    worlds = Worlds(finite_rulebook("duel", {"ending.steps": 12}), len(line_ups))
    play_in(worlds, [make_agent(agent) for agent in agents], line_ups)
    return [fiefdom.World.within(worlds, index).digest() for index in range(len(line_ups))]


def duels(count):
    return [LineUp(seed, [0, 1]) for seed in range(count)]


def in_games(*games):
    """Code that is true for the first seat in these of `duels`."""
    return f"bot.seed in {[int(seat_streams(game, 2)[0]) for game in games]}"


def test_all_that_an_agent_prints_goes_to_its_log_and_a_forfeit_waits(enter, capfd):
    noise = "print('python', sys.stdin.read()); os.write(1, b'[5]\\n'); os.write(2, b'error')"
    names = [
        student("ann", noise, top="print('importing')", stride=2),
        student("nonsense", "return object()"),
        student("broken", top="import absent"),
    ]
    agents = [enter(name, log=f"{name}.log") for name in names]
    line_ups = [LineUp(0, [0, 1]), LineUp(1, [0, 2])]
    played = play(agents, line_ups)
    assert capfd.readouterr().out == ""
    assert [agent.take_forfeits() for agent in agents] == [
        {},
        {(0, 1): "an action is an integer or a name, not <object object>"},
        {(1, 1): "agent.py: ModuleNotFoundError: No module named 'absent' (utils.py, line 3)"},
    ]
    assert played == play([student("quiet", stride=2), "idle", "idle"], line_ups)
    assert Path("ann.log").read_text().startswith("importing\npython \n[5]\nerror")
    assert "Traceback" in Path("broken.log").read_text()


def test_a_fault_costs_one_game_and_the_agent_remembers_its_others(enter):
    faults = {(1, 3): "os._exit(1)", (2, 5): "time.sleep(600)", (3, 4): "sys.exit()"}
    when = {
        f"{in_games(game)} and bot.turns >= {turn}": act for (game, turn), act in faults.items()
    }
    agent = enter(student("ann", "\n    ".join(f"if {a}: {b}" for a, b in when.items())), 1)
    waits = student("waits", f"if {' or '.join(when)}: return 'wait'")
    assert play([agent, "random"], duels(5)) == play([waits, "random"], duels(5))
    assert agent.take_forfeits().keys() == {(1, 0), (2, 0), (3, 0)}


def test_an_agent_that_always_hangs_is_waited_for_a_few_times_only(enter, monkeypatch):
    monkeypatch.setattr(isolation, "LOSSES_IN_A_ROW", 2)
    monkeypatch.setattr(isolation, "HANGS_WITHOUT_A_MOVE", 3)
    agent = enter(student("ann", "print('asked'); time.sleep(600)"), 0.3)
    for asked in (2, 3, 3):
        play([agent, "idle"], duels(9))
        assert list(agent.take_forfeits().values()) == ["took over 0.3 s for a move"] * 9
        assert Path("log").read_text().count("asked") == asked


def test_a_file_that_hangs_at_import_forfeits_and_is_not_tried_again(enter):
    agent = enter(student("ann", top="print('importing'); time.sleep(600)"), start_seconds=0.5)
    for _ in range(2):
        play([agent, "idle"], duels(2))
        assert list(agent.take_forfeits().values()) == ["took over 0.5 s to load"] * 2
    assert Path("log").read_text() == "importing\n"


def test_starting_is_not_charged_to_a_move(enter):
    student("ann", top="time.sleep(0.6)")
    Path("ann/agent.py").write_text(STUDENT + "\n    def setup(self, task): utils.time.sleep(0.6)")
    agent = enter("ann", 0.5)
    play([agent, "idle"], duels(1))
    assert agent.take_forfeits() == {}


class Counter:
    def __init__(self, stride):
        self.stride, self.turns = stride, 0

    def act(self, observation, action_mask):
        self.turns += self.stride + int(observation.sum())
        legal = np.flatnonzero(action_mask)
        return legal[self.turns % len(legal)]


class Counters:
    """It gives the first seat of the third game an answer of its own."""

    def __init__(self, answer):
        self.answer, self.players = answer, {}

    def act_batch(self, observations, masks, ids, first):
        if len(ids) == 1:
            os._exit(3)
        self.players |= {key: Counter(1) for key in ids[first]}
        rows = zip(ids, observations, masks, strict=True)
        return [self.answer if key == 4 else self.players[key].act(*seen) for key, *seen in rows]


def test_objects_play_as_in_process_and_are_started_again_after_a_death(enter):
    batch, single = enter(Counters(None)), enter(Counter(2))
    play([batch, single], duels(1))
    assert batch.take_forfeits() == {(0, 0): "its process ended with code 3"}
    assert play([batch, single], duels(4)) == play([Counters("wait"), Counter(2)], duels(4))
    assert batch.take_forfeits() == {(2, 0): "an action is an integer or a name, not None"}
    assert single.take_forfeits() == {}


def test_a_process_is_kept_until_an_idle_one_must_give_way(enter):
    first = "return legal[random.randrange(len(legal))]"
    ann, bob = (
        enter(student(name, first, f"import random; print({name!r})"), processes=1)
        for name in ("ann", "bob")
    )
    games = [play([agent, "idle"], duels(2)) for agent in (ann, ann, bob, ann)]
    assert Path("log").read_text().split() == ["ann", "bob", "ann"]
    assert all(one == games[0] for one in games)  # though they ignore their seeds


PARENT = """
from pathlib import Path
import fiefdom
from fiefdom.agents.hosted.bundles import bundle_spec
from fiefdom.agents.hosted.isolation import Isolation

class Stuck:
    def act(self, observation, action_mask):
        import socket
        line = socket.create_connection(("127.0.0.1", {port}))
        while True:
            pass

agent = bundle_spec(Stuck).open(Path(), isolate=Isolation(40, Path("log")))
fiefdom.match([agent, "idle"])
"""


def test_a_hanging_agent_does_not_outlive_a_parent_that_is_killed(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(300)
        script = PARENT.format(port=server.getsockname()[1])
        with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as parent:
            try:
                line, _ = server.accept()
            finally:
                parent.kill()
    with line, line.makefile("rb") as held_by_the_agent:
        line.settimeout(30)
        try:
            assert held_by_the_agent.read() == b""
        except ConnectionResetError:
            assert sys.platform == "win32"


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf"), "5"])
def test_a_time_limit_that_is_no_positive_number_is_refused(seconds):
    with pytest.raises(InputError, match="move_seconds must be over 0"):
        Isolation(seconds, Path("log"))


ORDERER = """
from fiefdom.orders import Upgrade, Wait

class Bot:
    observation, map_radius = "map", 2

    def act_view(self, view, planes):
        assert planes.shape[1:] == (5, 5)
        if view.second and view.player:
            return Upgrade(city=view.rivals[0].place, building="anything")
        if view.second:
            return Wait(until=view.second + 3600)
        return Upgrade(city=view.city.place, building=next(iter(view.city.levels)))
"""


def test_orders_and_planes_cross_over_and_a_bad_order_forfeits_its_seat(enter):
    Path("orderer.py").write_text(ORDERER)
    agent, first, second = enter("orderer.py"), [LineUp(0, [0, 1])], [LineUp(0, [1, 0])]
    assert play([agent, "idle"], first) == play(["orderer.py", "idle"], first)
    assert play([agent, "idle"], first) != play(["idle", "idle"], first)
    assert not agent.take_forfeits()
    play([agent, "idle"], second)
    assert "unknown building 'anything'" in agent.take_forfeits()[0, 1]
