"""What the economy's search can do to a forecast. Each operator says whether it applies."""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.requirements import check_requirement
from fiefdom.engine.mechanics.economy.stock import free_population, held
from fiefdom.engine.state.codes import NONE, Refusal
from fiefdom.engine.state.rows import HOUR, CityRow
from fiefdom.engine.state.rules import Amounts, Level, Rules
from fiefdom.engine.view.build import ViewRow

from .charter import Charter
from .forecasts import Forecast
from .goals import Goals
from .investments import yield_on

GLUT = 2  # only a resource this many times as plentiful as another is sold for it


@kernel
def read_city(rules: Rules, view: ViewRow, root: Forecast) -> None:
    city = view.city
    root.first_action, root.exchange = NONE, city.exchange
    root.free_population = free_population(city)
    for resource in range(rules.resource_count):
        root.stock[resource], root.storage[resource] = held(city, resource), city.storage[resource]
        root.production[resource] = city.income[resource]
        root.yields[resource] = yield_on(rules, city, view.land.ground, resource)
    for building in range(rules.building_count):
        root.levels[building] = city.planned[building]
        levels = rules.buildings[building].levels
        _raise(rules, root, levels[city.levels[building]], levels[city.planned[building]])
    if city.job_count:
        root.built_by = city.jobs[city.job_count - 1].finish_second - view.second
    if city.job_count == rules.build_queue:
        root.room_by = city.jobs[0].finish_second - view.second


@kernel
def pass_time(rules: Rules, node: Forecast, seconds: float) -> None:
    node.seconds += seconds
    for resource in range(rules.resource_count):
        room = max(0.0, node.storage[resource] - node.stock[resource])
        node.stock[resource] += min(room, node.production[resource] * seconds / HOUR)


@kernel
def save_up(rules: Rules, goals: Goals, node: Forecast) -> bool:
    """Pass time until the resource goals are met."""
    before = node.seconds
    return _await(rules, node, goals.resources) and node.seconds > before


@kernel
def upgrade(rules: Rules, city: CityRow, node: Forecast, building: int) -> bool:
    """Pass time until the next level can be ordered, and order it."""
    kind = rules.buildings[building]
    level = kind.levels[node.levels[building] + 1]
    if level.population > max(0, node.free_population) and not kind.ignores_housing:
        return False
    pass_time(rules, node, max(0.0, node.room_by - node.seconds))
    if not _await(rules, node, level.cost):
        return False
    for resource in range(rules.resource_count):
        node.stock[resource] -= level.cost[resource]
    _raise(rules, node, kind.levels[node.levels[building]], level)
    node.levels[building] += 1
    node.free_population -= level.population
    start = max(node.seconds, node.built_by)
    node.built_by = start + level.seconds / city.construction
    node.room_by = start if rules.build_queue > 1 else node.built_by
    return True


@kernel
def exchange(rules: Rules, charter: Charter, node: Forecast, given: int, wanted: int) -> bool:
    """Trade as much as one action does."""
    room = node.storage[wanted] - node.stock[wanted]
    amount = min(node.stock[given] * rules.exchange_share, room / node.exchange)
    scarce = GLUT * _plenty(charter, node, wanted) < _plenty(charter, node, given)
    node.stock[given] -= amount
    node.stock[wanted] += amount * node.exchange
    return scarce and amount * node.exchange >= 1


@kernel
def resource_to_sell(rules: Rules, charter: Charter, node: Forecast) -> int:
    best = 0
    for resource in range(rules.resource_count):
        if _plenty(charter, node, resource) > _plenty(charter, node, best):
            best = resource
    return best


@kernel
def note_obstacles(rules: Rules, city: CityRow, goals: Goals, node: Forecast) -> None:
    """Find the stores and the housing that are too small for the goals."""
    node.full, node.crowded = _too_small(rules, node, goals.resources), False
    for building in range(rules.building_count):
        if _can_rise(rules, city, node, building) and _produces(rules, goals, node, building):
            level = rules.buildings[building].levels[node.levels[building] + 1]
            node.full |= _too_small(rules, node, level.cost)
            node.crowded |= level.population > max(0, node.free_population)
    node.crowded &= node.full == 0  # one at a time, or the search would try every order


@kernel
def is_worth_raising(
    rules: Rules, city: CityRow, goals: Goals, node: Forecast, building: int
) -> bool:
    """Whether it produces for a goal, clears an obstacle, or opens a market."""
    if not _can_rise(rules, city, node, building):
        return False
    level = rules.buildings[building].levels[node.levels[building] + 1]
    helps = (node.crowded and level.housing > 0) or (level.exchange > 0 and node.exchange == 0)
    for resource in range(rules.resource_count):
        helps |= node.full >> resource & 1 == 1 and level.storage[resource] > 0
    return helps or _produces(rules, goals, node, building)


@kernel
def _can_rise(rules: Rules, city: CityRow, node: Forecast, building: int) -> bool:
    kind, builds = rules.buildings[building], rules.nations[city.nation].builds[building] != 0
    barred = kind.gated and check_requirement(kind.requirement, city) != Refusal.NONE
    return builds and not barred and node.levels[building] < kind.max_level


@kernel
def _produces(rules: Rules, goals: Goals, node: Forecast, building: int) -> bool:
    level = rules.buildings[building].levels[node.levels[building] + 1]
    for resource in range(rules.resource_count):
        lacking = node.production[resource] < goals.production[resource]
        missing = node.stock[resource] < goals.resources[resource]
        if level.production[resource] and (lacking or missing):
            return True
    return False


@kernel
def _raise(rules: Rules, node: Forecast, old: Level, new: Level) -> None:
    node.free_population += new.housing - old.housing
    node.exchange = max(node.exchange, new.exchange)
    for resource in range(rules.resource_count):
        node.production[resource] += (
            new.production[resource] - old.production[resource]
        ) * node.yields[resource]
        node.storage[resource] += new.storage[resource] - old.storage[resource]


@kernel
def _await(rules: Rules, node: Forecast, amounts: Amounts) -> bool:
    """Pass time until the stock holds `amounts`, if it ever will."""
    seconds = 0.0
    for resource in range(rules.resource_count):
        missing = amounts[resource] - node.stock[resource]
        if missing > 0:
            if node.production[resource] <= 0 or amounts[resource] > node.storage[resource]:
                return False
            seconds = max(seconds, missing * HOUR / node.production[resource] + 1)
    pass_time(rules, node, seconds)
    return True


@kernel
def _too_small(rules: Rules, node: Forecast, amounts: Amounts) -> int:
    full = 0
    for resource in range(rules.resource_count):
        full |= (amounts[resource] > node.storage[resource]) << resource
    return full


@kernel
def _plenty(charter: Charter, node: Forecast, resource: int) -> float:
    return node.stock[resource] / (charter.importance[resource] + 0.01)
