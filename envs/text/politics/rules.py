"""The rules between players that a game has, in its own numbers."""

from collections.abc import Iterator

from fiefdom.configs.schema.game import Game
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.mechanics.cities import FULL_LOYALTY

from ..words import by_name, counted, decimal, joined, section


def describe_politics(scenario: Scenario) -> str:
    game = scenario.game
    lines = *_alliances(scenario), *_wonder(game), *_trade(game), *_words(scenario), *_weak(game)
    return section("POLITICS", lines)


def _alliances(scenario: Scenario) -> Iterator[str]:
    if not (alliances := scenario.game.alliances):
        return
    yield (
        f"You can invite the owner of a city that you know into an alliance of up to "
        f"{alliances.max_size} players. An invitation is open for {alliances.invitation_seconds} "
        "seconds. Only a player with no allies can accept one."
    )
    yield (
        "Allies share their sight, see the attacks on each other, and cannot attack each other. "
        "Each keeps their own points, rank and outcome. After a battle at one ally's city, all "
        "know who attacked, and from where."
    )
    yield (
        f"Leaving takes {alliances.notice_seconds} seconds of notice. Until then you are a full "
        "ally, but can neither invite nor accept. Then support between you and them walks home, "
        "and you can attack each other."
    )
    yield "The league table shows everyone each player's points, cities, allies and notice."


def _wonder(game: Game) -> Iterator[str]:
    if not (wonder := game.wonder):
        return
    tenure = f" of {wonder.tenure_seconds} seconds or more" * bool(wonder.tenure_seconds)
    rams = counted(wonder.rams_per_level, "surviving ram")
    yield joined(
        f"The building {wonder.building} is a wonder, which is finished at level "
        f"{game.buildings[wonder.building].max_level}. Whoever holds a finished one ranks first.",
        game.alliances and f"Their allies{tenure} come next.",
        "From level 1, everyone knows its city. Capturing the city takes the wonder whole.",
        any(unit.role == "ram" for unit in game.units.values())
        and f"After a won attack{' that is no raid' * (game.combat.kind == 'blended')}, "
        f"it loses a level for every {rams}.",
        by=" ",
    )


def _trade(game: Game) -> Iterator[str]:
    exchange = " or ".join(name for name, one in game.buildings.items() if one.exchange)
    if shipments := game.shipments:
        yield (
            f"A city has {counted(shipments.merchants, 'merchant')} for each level of its "
            f"{exchange}. Each carries {shipments.load} in all, at "
            f"{decimal(shipments.speed * game.march_speed)} tiles an hour, to any player's city "
            "that you know, and walks back. They cannot be attacked. A city can have "
            f"{counted(shipments.at_once, 'shipment')} out. What overflows the storage is lost, "
            "and cargo comes back if the city has changed hands."
        )
    if market := game.market:
        prices = {name: market.prices.get(name, 1) for name in game.resources}
        yield (
            f"A city that has built its {exchange} can trade at the one market of the world, for a "
            f"fee of {decimal(100 * market.fee)}%. Prices at rest: "
            f"{by_name(prices)}. The market then holds a worth of "
            f"{decimal(market.depth)} of each resource, and a price goes as 1 / (what it holds)^2, "
            "so selling lowers it and buying raises it. What it holds comes half way back in "
            f"{market.recovery_seconds} seconds. A trade sells no more than fills your storage."
        )


def _words(scenario: Scenario) -> Iterator[str]:
    if words := scenario.game.words:
        yield (
            "You can say one word to the owner of a city that you know"
            f"{', or to all your allies' * scenario.has_allies}: {', '.join(words)}. It may be "
            "about a city, which they learn only if they know that city. A word changes no rule, "
            "and nothing makes it true."
        )


def _weak(game: Game) -> Iterator[str]:
    if game.protection_seconds:
        yield (
            f"A player cannot be attacked for {game.protection_seconds} seconds after they join, "
            "or until they send any attack against a player."
        )
    if loyalty := game.loyalty:
        yield (
            f"A city has a loyalty of up to {FULL_LOYALTY}. Each conqueror in a won attack takes "
            f"{loyalty.drop} from it. If some is left, the city is only looted, and the conquerors "
            f"walk home. A point regrows every {counted(loyalty.regrowth_seconds, 'second')}. "
            f"A captured city begins with {loyalty.after_capture}."
        )
