"""Making a scene. A live world and a step of a replay give the same one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from fiefdom.engine.game.atlas import Atlas
from fiefdom.engine.game.political_values import read_wonders
from fiefdom.engine.game.values import Place, place
from fiefdom.engine.game.world import World
from fiefdom.engine.mechanics.war.marches import walk_seconds
from fiefdom.engine.state.codes import NONE, Mission, Side
from fiefdom.engine.state.tiles import distance

from ..goals import progress_in_replay, progress_in_world
from ..replays.grids import Grid
from ..replays.political_state import PoliticalState
from ..replays.replay import Replay
from ..replays.tables import pick
from ..replays.terrain import route_of
from ..stored_scenario import read, wonder_levels
from ..terrain import styles_of
from .contents import (
    FLASH_STEPS,
    NOT_MARCHING,
    UNSEEN,
    DrawnArmy,
    DrawnCity,
    Land,
    Scene,
    drawn_army,
    drawn_battles,
)


def scene_of_replay(replay: Replay, step: int, flash_steps: int = FLASH_STEPS) -> Scene:
    header, reports = replay.header, replay.tables["reports"]
    second, last = int(replay.tables["clock"]["second"][step]), step == header.steps

    at, standings = Grid(header.map_size, header.tiles == "hex").place, replay.at("standings", step)
    ages = (second - reports["second"]) / (flash_steps * header.step_seconds)
    fresh = (reports["step"] <= step) & (reports["side"] == Side.ATTACKER) & (ages < 1)
    cities = replay.at("cities", step)[["tile", "owner", "points"]].tolist()
    politics = PoliticalState(header, replay.tables, step)
    return Scene(
        name=header.name,
        step=second // header.step_seconds,
        ending=header.ending if last else None,
        map_size=header.map_size,
        labels=[seat.label for seat in header.players],
        teams=tuple(seat.team for seat in header.players),
        ranks=[
            seat.rank if last or out else None
            for seat, out in zip(header.players, standings["out"], strict=True)
        ],
        waiting=_seats(~standings["joined"] & ~standings["out"]),
        inactive=_seats(standings["inactive"]),
        raids=read(header.scenario, "game.combat.kind", "") == "blended",
        land=_recorded_land(replay, step) if header.names.terrains else None,
        cities=sorted(DrawnCity(at(tile), *rest) for tile, *rest in cities),
        armies=sorted(_recorded_armies(replay, step, second, at)),
        battles=drawn_battles(pick(reports, fresh), ages[fresh], at),
        progress=progress_in_replay(replay, step),
        forfeits=_seats([last and seat.forfeit is not None for seat in header.players]),
        alliances=politics.alliances(),
        wonders=politics.wonders(),
        wonder_levels=wonder_levels(header.scenario),
    )


def _recorded_land(replay: Replay, step: int) -> Land:
    header = replay.header
    styles = styles_of(header.names.terrains, read(header.scenario, "game.terrain", {}))
    return Land(header.tiles == "hex", styles, replay.ground(step).tobytes())


def _recorded_armies(
    replay: Replay, step: int, second: int, at: Callable[[int], Place]
) -> Iterator[DrawnArmy]:
    routes, armies = replay.tables["routes"], replay.at("armies", step)
    armies = pick(armies, ~np.isin(armies["mission"], NOT_MARCHING))
    firsts, ends = (routes["route"].searchsorted(armies["route"] + more) for more in (0, 1))
    for army, first, end in zip(armies, firsts, ends, strict=True):
        route = tuple((at(tile), share) for *_, tile, share in routes[first:end].tolist())
        journey = at(army["home"]), at(army["target"]), army["owner"], army["departure_second"]
        yield drawn_army(army, *journey, second)._replace(route=route)


def scene_of_world(world: World, labels: Sequence[str], player: int | None = None) -> Scene:
    """With a `player`, only what they know."""
    (worlds, index), scenario = world.location, world.scenario
    state: Any = worlds.open(index)
    game = scenario.game
    atlas = world.atlas() if scenario.game.terrain else None
    reports, players = state.reports, state.players[:-1]
    ages = (world.second - reports["second"]) / (FLASH_STEPS * scenario.step_seconds)
    readers = np.arange(len(reports)) // scenario.game.caps.reports
    wanted = reports["side"] == Side.ATTACKER if player is None else readers == player
    fresh = wanted & (ages < 1) & (reports["second"] > 0)  # a blank row is of second 0
    cities = state.cities[: state.city_rows][["tile", "owner", "points"]].tolist()
    scene = Scene(
        name=scenario.name,
        step=world.second // scenario.step_seconds,
        ending=world.ending,
        map_size=scenario.map_size,
        labels=labels,
        teams=scenario.team_by_seat,
        ranks=[rank or None for rank in players["rank"].tolist()],
        waiting=_seats((players["joined_second"] == NONE) & (players["out_second"] == NONE)),
        inactive=_seats(players["inactive_second"] <= world.second),
        raids=scenario.game.combat.kind == "blended",
        land=_land(world, atlas) if atlas else None,
        cities=sorted(DrawnCity(place(tile), *rest) for tile, *rest in cities if tile != NONE),
        armies=sorted(_live_armies(world, state, atlas, player if scenario.fog else None)),
        battles=drawn_battles(pick(reports, fresh), ages[fresh], place),
        progress=progress_in_world(world),
        alliances=tuple(world.alliances()) if game.alliances else (),
        wonders=read_wonders(worlds.book_of(index), state),
        wonder_levels=game.buildings[game.wonder.building].max_level if game.wonder else 0,
    )
    return scene if player is None else _fogged(scene, world, player)


def _seats(chosen: Any) -> frozenset[int]:
    return frozenset(np.flatnonzero(chosen).tolist())


def _land(world: World, atlas: Atlas) -> Land:
    types = world.scenario.game.model_dump(mode="json", include={"terrain"})["terrain"]
    return Land(atlas.tiles == "hex", styles_of(types, types), atlas.ground.tobytes())


def _live_armies(
    world: World, state: Any, atlas: Atlas | None, player: int | None
) -> Iterable[DrawnArmy]:
    """A world keeps no second of departure. It is worked out from today's land and research."""
    (worlds, index), armies = world.location, state.armies[: state.army_rows]
    book = worlds.book_of(index)

    @cache
    def way(start: int, end: int, nation: int) -> tuple[float, Any]:
        if atlas is None:
            return distance(book.rules, start, end), ()
        journey = place(start), place(end), book.nations[nation]
        return atlas.route_length(*journey), route_of(atlas, book.scenario.game, *journey)

    for army in pick(armies, ~np.isin(armies["mission"], NOT_MARCHING)):
        home = state.cities[army["home"]]
        if player in (None, home["owner"]):
            length, route = way(int(home["tile"]), int(army["tile"]), int(home["nation"]))
            walk = walk_seconds(book.rules, home["technologies"], army["troops"], length)
            ends, start = (place(home["tile"]), place(army["tile"])), army["arrival_second"] - walk
            yield drawn_army(army, *ends, home["owner"], start, world.second)._replace(route=route)


def _fogged(scene: Scene, world: World, player: int) -> Scene:
    known = world.knowledge(player)
    seen = {city.place for city in (*known.cities, *known.allies, *known.rivals, *known.events)}
    hidden = known.incoming if world.scenario.fog else ()
    incoming = [DrawnArmy(one.source, one.target, Mission.ATTACK, NONE, 0, 0) for one in hidden]
    # A path would betray the land that it crosses.
    armies = [
        march if all(at in known.terrain for at, _ in march.route) else march._replace(route=())
        for march in scene.armies
    ]
    return replace(
        scene,
        ranks=[rank if seat == player else None for seat, rank in enumerate(scene.ranks)],
        waiting=frozenset(seat for seat in scene.waiting if scene.are_allied(seat, player)),
        inactive=scene.inactive & {player},
        land=scene.land and _seen_part(scene.land, known.terrain),
        cities=[city for city in scene.cities if city.place in seen],
        armies=[*incoming, *armies],
        progress=scene.progress if scene.progress and scene.progress.goal.seat == player else None,
        player=player,
        sight=world.scenario.sight,
    )


def _seen_part(land: Land, places: Iterable[Place]) -> Land:
    xs, ys = np.array(list(places), int).reshape(-1, 2).T
    ground = np.full_like(land.grid(), UNSEEN)
    ground[ys, xs] = land.grid()[ys, xs]
    return land._replace(ground=ground.tobytes())
