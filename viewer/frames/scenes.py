"""What a picture shows. A live world and a step of a replay give the same scene."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fiefdom.engine.codes import NONE, Mission, Side
from fiefdom.engine.marches import travel_seconds
from fiefdom.engine.plain import Place, place
from fiefdom.engine.world import World
from fiefdom.viewer.goals import Progress, progress_in_replay, progress_in_world
from fiefdom.viewer.replays.replay import Replay
from fiefdom.viewer.replays.spans import pick

FLASH_STEPS = 8  # for how long a battle shows
_MARCHING = (Mission.ATTACK, Mission.SUPPORT, Mission.RETURN)


class Town(NamedTuple):
    place: Place
    owner: int  # NONE for an event tile
    points: int


class March(NamedTuple):
    home: Place
    target: Place
    mission: int
    owner: int
    progress: float  # of this leg
    troops: int  # 0 for an incoming attack, of which only the route is known


class Clash(NamedTuple):
    age: float  # from 0, just now, to 1, faded away
    place: Place
    attacker: int
    captured: bool
    dead: int  # of both sides, as far as the report tells


@dataclass(frozen=True)
class Scene:
    name: str
    step: int
    ending: str | None
    map_size: int
    labels: Sequence[str]  # by seat
    ranks: Sequence[int | None]  # of those who are out, or of all once it is over
    towns: list[Town]
    marches: list[March]
    clashes: list[Clash]
    progress: Progress | None  # towards the scenario's goal
    player: int | None = None  # whose knowledge it is limited to
    sight: float | None = None


def scene_of_replay(replay: Replay, step: int, flash_steps: int = FLASH_STEPS) -> Scene:
    header, reports = replay.header, replay.tables["reports"]
    second, last = int(replay.tables["clock"]["second"][step]), step == header.steps

    def at(tile: int) -> Place:
        return int(tile % header.map_size), int(tile // header.map_size)

    armies, standings = replay.at("armies", step), replay.at("standings", step)
    marches = [
        _march(army, at(army["home"]), at(army["target"]), army["owner"], start, second)
        for army, start in zip(armies, armies["departure_second"], strict=True)
        if army["mission"] in _MARCHING
    ]
    ages = (second - reports["second"]) / (flash_steps * header.step_seconds)
    fresh = (reports["step"] <= step) & (reports["side"] == Side.ATTACKER) & (ages < 1)
    towns = replay.at("cities", step)[["tile", "owner", "points"]].tolist()
    return Scene(
        name=header.name,
        step=second // header.step_seconds,
        ending=header.ending if last else None,
        map_size=header.map_size,
        labels=[seat.label for seat in header.players],
        ranks=[
            seat.rank if last or not cities else None
            for seat, cities in zip(header.players, standings["cities"], strict=True)
        ],
        towns=sorted(Town(at(tile), *rest) for tile, *rest in towns),
        marches=sorted(marches),
        clashes=_clashes(pick(reports, fresh), ages[fresh], at),
        progress=progress_in_replay(replay, step),
    )


def scene_of_world(world: World, labels: Sequence[str], player: int | None = None) -> Scene:
    """With a `player`, only what they know."""
    (worlds, index), scenario = world.location, world.scenario
    state: Any = worlds.open(index)
    rules = worlds.book_of(index).rules
    marches, armies = [], state.armies[: state.army_rows]
    for army in pick(armies, np.isin(armies["mission"], _MARCHING)):
        home = state.cities[army["home"]]
        walk = travel_seconds(
            rules, home["technologies"], army["troops"], home["tile"], army["tile"]
        )
        route = place(home["tile"]), place(army["tile"]), home["owner"]
        marches.append(_march(army, *route, army["arrival_second"] - walk, world.second))
    reports = state.reports
    ages = (world.second - reports["second"]) / (FLASH_STEPS * scenario.step_seconds)
    readers = np.arange(len(reports)) // scenario.game.caps.reports
    wanted = reports["side"] == Side.ATTACKER if player is None else readers == player
    fresh = wanted & (ages < 1) & (reports["second"] > 0)  # a blank row is of second 0
    towns = state.cities[: state.city_rows][["tile", "owner", "points"]].tolist()
    scene = Scene(
        name=scenario.name,
        step=world.second // scenario.step_seconds,
        ending=world.ending,
        map_size=scenario.map_size,
        labels=labels,
        ranks=[rank or None for rank in state.players["rank"][:-1].tolist()],
        towns=sorted(Town(place(tile), *rest) for tile, *rest in towns if tile != NONE),
        marches=sorted(marches),
        clashes=_clashes(pick(reports, fresh), ages[fresh], place),
        progress=progress_in_world(world),
    )
    return scene if player is None else _fogged(scene, world, player)


def _fogged(scene: Scene, world: World, player: int) -> Scene:
    known = world.knowledge(player)
    seen = {city.place for city in (*known.cities, *known.rivals, *known.events)}
    incoming = [March(one.source, one.target, Mission.ATTACK, NONE, 0, 0) for one in known.incoming]
    return replace(
        scene,
        ranks=[rank if seat == player else None for seat, rank in enumerate(scene.ranks)],
        towns=[town for town in scene.towns if town.place in seen],
        marches=[*incoming, *(march for march in scene.marches if march.owner == player)],
        progress=scene.progress if scene.progress and scene.progress.goal.seat == player else None,
        player=player,
        sight=world.scenario.game.sight,
    )


def _march(army: Any, home: Place, target: Place, owner: int, start: int, second: int) -> March:
    progress = (second - start) / max(1, army["arrival_second"] - start)
    troops = int(army["troops"].sum())
    return March(home, target, int(army["mission"]), int(owner), float(progress), troops)


def _clashes(
    reports: Iterable[Any], ages: Iterable[float], at: Callable[[int], Place]
) -> list[Clash]:
    """The oldest first, so that newer ones are drawn over them."""
    clashes = [
        Clash(
            float(age),
            at(report["tile"]),
            int(report["attacker"]),
            bool(report["captured"]),
            int(report["attackers_lost"].sum() + report["defenders_lost"].sum()),
        )
        for report, age in zip(reports, ages, strict=True)
    ]
    return sorted(clashes, reverse=True)
