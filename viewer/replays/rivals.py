"""Who knows of one rival city alone. It may be out of sight, so a replay has to be told of it."""

from typing import Any

import numpy as np

from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.round import entries
from fiefdom.engine.state.codes import NONE

from .snapshots import Columns


class OnlyRivals:
    """Cities never go, so who sees two rivals does so until their borders or the land change."""

    def __init__(self, worlds: Worlds) -> None:
        self._worlds, self._land = worlds, NONE
        self._borders = np.full(worlds.book.scenario.players, NONE)
        self._lonely = np.zeros(len(self._borders), bool)  # knows of fewer than two
        self._tiles = np.full(len(self._borders), NONE)

    def at(self, step: int, state: Any) -> Columns:
        borders = state.players["borders_revision"][:-1]
        moved = (borders != self._borders) | (state.land_revision != self._land)
        if moved.any():
            self._borders[:], self._land = borders, state.land_revision
            self._ask(state, np.flatnonzero(moved | self._lonely).tolist())
        players = np.flatnonzero(self._tiles != NONE)
        tiles = self._tiles[players]
        return {"step": np.full(len(players), step), "player": players, "tile": tiles}

    def _ask(self, state: Any, players: list[int]) -> None:
        teams, known = state.players["team"], np.zeros(len(state.cities), bool)
        holders = teams[state.cities["owner"]]  # NONE for event tiles
        for player in players:
            entries.find_known(self._worlds.book.table, self._worlds.buffers[0], player, known)
            rivals = np.flatnonzero(known & (holders != NONE) & (holders != teams[player]))
            self._lonely[player] = known.any() and len(rivals) < 2
            self._tiles[player] = state.cities["tile"][rivals[0]] if len(rivals) == 1 else NONE
