"""What an agent may know before a game begins."""

from functools import cached_property

import numpy as np
from gymnasium import spaces

from fiefdom.engine.actions.verb import ActionTarget
from fiefdom.engine.features.planes import plane_names
from fiefdom.engine.jit.feature_writer import FeatureGroup
from fiefdom.engine.tables.rulebook import Rulebook


class Task:
    """The rules, and the names and spaces of what an agent sees and does."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.scenario = book.scenario
        self.game = book.scenario.game
        self.seats: int = book.scenario.players
        self.feature_names: tuple[str, ...] = book.feature_names
        self.feature_groups: dict[str, FeatureGroup] = book.feature_groups
        self.plane_names: tuple[str, ...] = plane_names(book.scenario)
        self.action_names: tuple[str, ...] = book.action_names
        self.action_targets: tuple[ActionTarget | None, ...] = book.action_targets

    @cached_property
    def observation_space(self) -> spaces.Box:
        lows, viewed = np.zeros(len(self.feature_names), np.float32), self.book.features.lows
        lows[: len(viewed)] = viewed
        return spaces.Box(lows, np.ones_like(lows), dtype=np.float32)

    @cached_property
    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(len(self.action_names))
