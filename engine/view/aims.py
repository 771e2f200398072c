"""What a city could aim its actions at: the tiles in its slots, and the armies that are ready."""

from ..jit.bitsets import present_in
from ..jit.calls import call_at
from ..jit.kernels import inlined, unchecked
from ..mechanics.war.marches import check_march
from ..state.codes import Mission, Refusal
from ..state.layout import State
from ..state.rows import Aims, CityRow
from ..state.rules import Rules


@inlined
def take_aim(rules: Rules, world: State, city: CityRow, aims: Aims, verb: int) -> None:
    """For a settled city whose surroundings are current, and for one verb, or NONE for all."""
    if rules.hostile_slots:
        call_at(rules.hostile_hook, (rules, world, city, aims.tiles))
    aims.city_count = world.players[city.owner].city_count
    ready = _ready_presets(rules, city)
    aims.attacking_presets = ready * (check_march(rules, city, Mission.ATTACK) == Refusal.NONE)
    aims.supporting_presets = ready * (check_march(rules, city, Mission.SUPPORT) == Refusal.NONE)
    if rules.politics.present:
        call_at(rules.politics.hooks.offer_actions, (rules, world, city, aims, verb))


@unchecked
def _ready_presets(rules: Rules, city: CityRow) -> int:
    present, ready = present_in(city.garrison), 0
    for preset in range(rules.preset_count):
        ready |= (present & rules.presets[preset].needed != 0) << preset
    return ready
