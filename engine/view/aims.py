"""What a city could aim its actions at: the tiles in its slots, and the armies that are ready."""

from ..jit.bitsets import present_in
from ..jit.kernels import kernel, unchecked
from ..jit.records import Record, copy_record, scratch
from ..mechanics.war.marches import check_march
from ..state.codes import Mission, Refusal
from ..state.layout import State
from ..state.rows import CityRow, Surroundings, Tiles
from ..state.rules import Rules


class Aims(Record):
    """What a city's actions depend on, beside the city itself."""

    tiles: Tiles
    city_count: int
    attacking_presets: int  # a bit for each preset that could set out now
    supporting_presets: int


new_aims = scratch(Aims)


@kernel
def take_aim(rules: Rules, world: State, city: CityRow, near: Surroundings, aims: Aims) -> None:
    copy_record(aims.tiles, near.tiles)
    aims.city_count = world.players[city.owner].city_count
    ready = _ready_presets(rules, city)
    aims.attacking_presets = ready * (check_march(rules, city, Mission.ATTACK) == Refusal.NONE)
    aims.supporting_presets = ready * (check_march(rules, city, Mission.SUPPORT) == Refusal.NONE)


@unchecked
def _ready_presets(rules: Rules, city: CityRow) -> int:
    present, ready = present_in(city.garrison), 0
    for preset in range(rules.preset_count):
        ready |= (present & rules.presets[preset].needed != 0) << preset
    return ready
