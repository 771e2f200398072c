"""The schemas of the optional rules between players: alliances, trade, the wonder and the weak."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from .. import limits
from .base import Fraction, Name, Named, Number, Pace, Seconds, Settings, Whole

Delay = Annotated[Whole, Field(ge=0, le=limits.MAX_SECONDS)]
Price = Annotated[Number, Field(ge=0.001, le=1000)]


def _as_section(value: Any) -> Any:
    return ({} if value else None) if isinstance(value, bool) else value


SWITCH = BeforeValidator(_as_section)  # `true` stands for a section's defaults, `false` for null


class Alliances(Settings):
    """Players may ally, and leave. Everyone's points, cities and alliance are then public."""

    max_size: Annotated[Whole, Field(ge=2, le=limits.MAX_ALLIANCE)] = 3  # players in one
    invitation_seconds: Seconds = 3600  # for which an invitation can be accepted
    notice_seconds: Seconds = 3600  # from saying that one will leave, to leaving


class Wonder(Settings):
    """A building whose last level wins the game. From its first, its city is known to all."""

    building: Name = "wonder"  # one of the game's, which no city starts with
    tenure_seconds: Delay = 0  # how long its owner's allies must have been so, to share the win
    rams_per_level: Annotated[Whole, Field(ge=1, le=10**6)] = 5  # survivors of a won attack


class Shipments(Settings):
    """Merchants carry stock to any player's city that is known."""

    merchants: Annotated[Whole, Field(ge=1, le=1000)] = 1  # for each level of the exchange building
    load: Annotated[Whole, Field(ge=1, le=10**9)] = 500  # of one merchant, over all resources
    speed: Pace = 16.0  # tiles an hour, before march_speed
    at_once: Annotated[Whole, Field(ge=1, le=limits.MAX_SHIPMENTS)] = 2  # out of one city
    share: Annotated[Fraction, Field(gt=0)] = 0.5  # of each stock, in one ship action


class Market(Settings):
    """One market for the world. A trade moves its prices, and they drift back."""

    prices: Named[Price] = {}  # at rest, by resource; 1 for one that is left out
    # the worth, at those prices, of the market's pool of each resource; deeper prices move less
    depth: Annotated[Number, Field(ge=1, le=10**9)] = 100_000.0
    fee: Annotated[Number, Field(ge=0.001, lt=1)] = 0.05  # a share of what is sold
    recovery_seconds: Seconds = 3600  # in which an untraded pool comes half way back


class Loyalty(Settings):
    """A city has a loyalty of 100, and is captured only when conquerors bring that to 0."""

    drop: Annotated[Whole, Field(ge=1, le=100)] = 25  # for each conqueror in a won attack
    regrowth_seconds: Annotated[Seconds, Field(le=10**7)] = 3600  # for one point
    after_capture: Annotated[Whole, Field(ge=0, le=100)] = 25  # a captured city's loyalty


class Morale(Settings):
    """Against an attacker with more points, defence is multiplied by their ratio^`exponent`."""

    exponent: Annotated[Number, Field(gt=0, le=10)] = 0.2  # less against the weaker army
    most: Annotated[Number, Field(ge=1, le=100)] = 1.5  # the highest factor
