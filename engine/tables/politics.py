"""Turning a game's politics into `PoliticsRules`, and linking the code that it needs."""

from collections.abc import Callable
from typing import Any

from fiefdom.configs.limits import MAX_RELATIONS
from fiefdom.configs.schema.scenario import Scenario

from ..actions.addressing import addressed_rivals
from ..actions.political import apply_political, check_political, decode_action, offer_actions
from ..actions.table import VERBS
from ..actions.verb import PoliticalVerb
from ..features.politics import write_ally_politics, write_politics, write_rival_politics
from ..mechanics.politics.alliances import part_ways
from ..mechanics.politics.hostilities import open_hostilities, settle_battle
from ..mechanics.politics.timers import ring_political
from ..mechanics.politics.wonders import rank_by_wonders, track_wonders
from ..state.codes import NONE
from ..view.politics import add_politics, show_wonders

FEATURE_HOOKS = (write_rival_politics, write_ally_politics, write_politics)
HOOKS = (
    *(offer_actions, decode_action, check_political, apply_political, ring_political),
    *(open_hostilities, settle_battle, part_ways, track_wonders, rank_by_wonders),
    *(show_wonders, add_politics, *FEATURE_HOOKS),
)


def encode_politics(row: Any, scenario: Scenario) -> None:
    game = scenario.game
    row.wonder = list(game.buildings).index(game.wonder.building) if game.wonder else NONE
    if not game.has_politics:
        return
    row.present, row.word_count = True, len(game.words)
    row.verbs = sum(
        bool(getattr(game, verb.key)) << code
        for code, verb in VERBS.items()
        if isinstance(verb, PoliticalVerb)
    )
    row.relation_rows = min(scenario.players, MAX_RELATIONS)
    row.addressed_rivals = addressed_rivals(scenario)
    row.protection_seconds = game.protection_seconds
    for record, section in (
        *((row, game.alliances), (row, game.wonder), (row.shipments, game.shipments)),
        *((row.market, game.market), (row.loyalty, game.loyalty)),
    ):
        for key, value in section or ():
            if key in record.dtype.fields:
                record[key] = value
    if game.alliances:
        row.alliance_size, row.invitation_slots = (
            game.alliances.max_size,
            scenario.slots.invitations,
        )
    if game.shipments:
        row.shipment_cap = game.shipments.at_once
        row.shipments.speed *= game.march_speed
        exchanges = (one.exchange is not None for one in game.buildings.values())
        row.shipments.exchanges = sum(flag << bit for bit, flag in enumerate(exchanges))
    if game.market:
        row.has_market = True
        for index, name in enumerate(game.resources):
            row.market.pools[index] = game.market.depth / game.market.prices.get(name, 1)


def link_politics(row: Any, link: Callable[[Any], int], hooks: tuple[Any, ...] = HOOKS) -> None:
    for hook in hooks if row.present else ():
        row.hooks[hook.__name__] = link(hook)
