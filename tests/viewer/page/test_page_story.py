"""The Story tells who won, who lost which troops, and what happened in which order."""

from dataclasses import replace

import numpy as np
import pytest
from support.recordings import BRAWL

import fiefdom
from fiefdom.viewer.frames.pictures import draw
from fiefdom.viewer.frames.scenes import scene_of_replay

pytestmark = pytest.mark.slow

ALLIES = {"players": 6, "teams": [3, 3], "slots.allies": 2, "step_seconds": 30, "ending.steps": 60}
QUITTER = """
class Bot:
    moves = 0

    def act(self, observation, action_mask):
        self.moves += 1
        return "upgrade:keep" if self.moves == 1 else 1 / 0
"""


@pytest.fixture(scope="module", params=[33, 44])
def match(request):
    return fiefdom.match("random", BRAWL, request.param, overrides=ALLIES, replay=True)


def test_a_player_loses_their_own_troops_and_never_more_than_they_have_had(show, match):
    accounts = """game.seats.flatMap(seat => [NONE, seat].map(viewer => {
      store.viewer = viewer;
      return [seat, mapValues(runningTotals(viewer, seat), totals => [...totals])];
    }))"""
    for seat, account in show(match.replay).read(accounts):
        counters, lost = match.world.counters(seat), np.array(account["Troops lost"])
        assert lost[-1] == counters["lost_attacking"] + counters["lost_defending"]
        killed = counters["killed_attacking"] + counters["killed_defending"]
        assert account["Troops killed"][-1] <= killed
        left = np.add(account["Troops ordered"], account["Troops inherited"]) - lost
        own = [city for city in match.world.cities() if city.owner == seat]
        alive = sum(sum([*city.garrison.values(), *city.away.values()]) for city in own)
        assert left.min() >= 0
        assert left[-1] >= alive + sum(one.count for city in own for one in city.training_queue)


def test_battles_and_the_story_follow_the_journal_within_a_step(show, match):
    tab = show(match.replay)
    fought = [
        [entry.second, *entry.place, *entry.other_place]
        for entry in match.journal
        if entry.kind == "battle"
    ]
    listed = """Array.from(store.view.allReports(NONE), at => store.view.report(at))
      .map(r => [r.second, game.x(r.source), game.y(r.source), game.x(r.tile), game.y(r.tile)])"""
    assert tab.read(listed) == fought
    told = tab.read("knownMoments().map(one => one.second ?? game.seconds[one.step])")
    assert told == sorted(told)


def test_a_player_who_leads_but_forfeits_is_shown_to_lose(show, tmp_path):
    (tmp_path / "bot.py").write_text(QUITTER)
    entrants, out = [f"quitter={tmp_path / 'bot.py'}", "idle"], tmp_path / "cup"
    overrides = {"players": 2, "ending.steps": 6}
    game = fiefdom.tournament(entrants, BRAWL, 2, out=out, workers=1, overrides=overrides).rows[0]
    loser, winner = (0, 1) if game.seats[0].forfeit else (1, 0)
    assert game.seats[loser].points > game.seats[winner].points
    fiefdom.watch(out, game.id, open_browser=False).replay.save(tmp_path / "game.replay")
    viewing = fiefdom.watch(tmp_path / "game.replay", verify=True)

    tab = show(viewing.replay, "step=6")
    assert tab.text("#result") == f"#{winner} idle wins: #{loser} quitter forfeits"
    assert f"#{loser} quitter forfeits {game.seats[loser].forfeit}" in tab.texts("#entries .what")
    assert tab.texts("#standings .name") == [f"#{winner} idle", f"#{loser} quitter forfeits"]
    assert viewing.verified
    scene = scene_of_replay(viewing.replay, 6)
    assert (scene.ranks[winner], scene.ranks[loser], scene.forfeits) == (1, 2, {loser})
    assert draw(scene) != draw(replace(scene, forfeits=frozenset()))
