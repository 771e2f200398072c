"""The schema of a building, and its numbers level by level."""

from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from ..errors import KeyPath, WrongKeyError
from ..limits import MAX_AMOUNT, MAX_LEVEL, MAX_POPULATION, MAX_SECONDS
from .base import Amount, Distinct, Icon, Name, Named, Number, Quantity, Settings, Whole
from .numerals import check_count


def _curve_form(value: Any) -> str:
    return "[table]" if isinstance(value, list | tuple) else "[base]"


# The value at level 1, which then compounds; or a table that lists levels 1, 2, 3, ...
Curve = Annotated[
    Annotated[Quantity, Tag("[base]")] | Annotated[list[Quantity], Tag("[table]")],
    Discriminator(_curve_form),
]
Rounded = Annotated[Quantity, BeforeValidator(check_count)]  # to a whole number, at each level
RoundedCurve = Annotated[
    Annotated[Rounded, Tag("[base]")] | Annotated[list[Rounded], Tag("[table]")],
    Discriminator(_curve_form),
]
Growth = Annotated[Number, Field(ge=0, le=100)]
Level = Annotated[Whole, Field(ge=0, le=MAX_LEVEL)]
ROLES = (
    *("construction", "storage", "production", "exchange"),
    *("housing", "recruitment", "protection", "command"),
)


class LevelNumbers(NamedTuple):
    """What one level of a building costs to reach, and what it gives."""

    cost: dict[str, int]
    population: int
    seconds: int
    construction: float
    storage: dict[str, int]
    production: dict[str, int]
    exchange: float
    housing: int
    training_speed: float
    wall_factor: float


class Building(Settings):
    """A building. It has each role whose key is given."""

    max_level: Annotated[Level, Field(ge=1)]  # the highest level
    start_level: Level = 0  # in a new city
    min_level: Level | None = None  # where downgrades and rams stop
    cost: Named[RoundedCurve]  # of reaching a level, by resource
    population: RoundedCurve = 0.0  # that a level adds
    seconds: RoundedCurve  # to build a level at speed 1
    cost_growth: Growth = 0.0  # of cost and population
    time_growth: Growth = 0.0  # of seconds
    bonus_growth: Growth = 0.0  # of the roles' numbers, except protection
    cost_rounding: Annotated[Whole, Field(ge=1, le=10**6)] = 1  # costs are multiples of this
    requires: Named[Level] = {}  # levels, by building, that any upgrade needs

    construction: Curve | None = None  # divides building times; a city uses its best
    storage: Named[RoundedCurve] = {}  # by resource
    production: Named[RoundedCurve] = {}  # by resource, an hour
    bare_production: Named[Amount] = {}  # the same at level 0
    exchange: Curve | None = None  # received for each 1 given; under 1
    housing: RoundedCurve | None = None  # the population that it houses
    recruitment: Distinct[Name] = []  # the units that it trains
    training_speed: Curve = 1.0  # divides their seconds
    protection: Curve | None = None  # a wall: defence x (1 + this)^level, or x (1 + a list's entry)
    command: bool = False  # a city needs such a building to send armies
    icon: Icon | None = None

    @property
    def roles(self) -> list[str]:
        return [role for role in ROLES if getattr(self, role)]

    @property
    def lowest_level(self) -> int:
        """Where downgrades stop. No city can recover from losing all levels of these roles."""
        if self.min_level is not None:
            return self.min_level
        vital = self.construction or self.storage or self.production or self.housing
        return min(self.start_level, 1) if vital else 0

    def at(self, level: int) -> LevelNumbers:
        """The numbers of `level`. Level 0 costs nothing, and gives only `bare_production`."""

        def value(curve: float | list[float] | None, growth: float) -> float:
            if curve is None or level == 0:
                return 0.0
            if isinstance(curve, list):
                return curve[level - 1]
            return curve * (1 + growth) ** (level - 1)

        def whole(curve: float | list[float] | None, growth: float, nearest: int = 1) -> int:
            return int(value(curve, growth) / nearest + 0.5) * nearest

        bonus, rounding = self.bonus_growth, self.cost_rounding
        production = {name: whole(base, bonus) for name, base in self.production.items()}
        if isinstance(self.protection, list):
            wall_factor = 1 + value(self.protection, 0)
        else:
            wall_factor = (1 + (self.protection or 0)) ** level
        return LevelNumbers(
            cost={
                name: whole(base, self.cost_growth, rounding) for name, base in self.cost.items()
            },
            population=whole(self.population, self.cost_growth),
            seconds=whole(self.seconds, self.time_growth),
            construction=value(self.construction, bonus),
            storage={name: whole(base, bonus) for name, base in self.storage.items()},
            production=production if level else production | self.bare_production,
            exchange=value(self.exchange, bonus),
            housing=whole(self.housing, bonus),
            training_speed=value(self.training_speed, bonus) if self.recruitment else 0.0,
            wall_factor=wall_factor,
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.start_level > self.max_level:
            raise WrongKeyError(("start_level",), f"is above max_level {self.max_level}")
        if self.lowest_level > self.start_level:
            raise WrongKeyError(("min_level",), f"is above start_level {self.start_level}")
        if isinstance(self.protection, float) and self.protection > 100:
            raise WrongKeyError(("protection",), "is a bonus a level, such as 0.05; at most 100")
        for name in self.bare_production.keys() - self.production.keys():
            raise WrongKeyError(("bare_production", name), "is not in the building's production")
        for key, value in self:
            if key != "recruitment":
                self._check_tables((key,), value)
        for level in range(1, self.max_level + 1):
            self._check_level(level, self.at(level))
        return self

    def _check_tables(self, path: KeyPath, value: Any) -> None:
        if isinstance(value, dict):
            for key, curve in value.items():
                self._check_tables((*path, key), curve)
        elif isinstance(value, list) and len(value) < self.max_level:
            raise WrongKeyError(path, f"lists {len(value)} levels; max_level is {self.max_level}")

    def _check_level(self, level: int, numbers: LevelNumbers) -> None:
        for key, value, limit in (
            ("cost", max(numbers.cost.values(), default=0), MAX_AMOUNT),
            ("storage", max(numbers.storage.values(), default=0), MAX_AMOUNT),
            ("production", max(numbers.production.values(), default=0), MAX_AMOUNT),
            ("population", numbers.population, MAX_POPULATION),
            ("housing", numbers.housing, MAX_POPULATION),
            ("seconds", numbers.seconds, MAX_SECONDS),
            ("protection", numbers.wall_factor, MAX_AMOUNT),
        ):
            if value > limit:
                raise WrongKeyError(
                    (key,), f"reaches {value:.3g} at level {level}; the limit is {limit:,}"
                )
        if numbers.exchange >= 1:
            raise WrongKeyError(
                ("exchange",), f"reaches {numbers.exchange:.3g} at level {level}; keep it under 1"
            )
        for key, speed, has_role in (
            ("construction", numbers.construction, self.construction is not None),
            ("training_speed", numbers.training_speed, bool(self.recruitment)),
        ):
            if has_role and speed < 0.001:
                raise WrongKeyError((key,), f"is a speed: at least 0.001, also at level {level}")
