"""What a city's buildings and technologies allow, and what its technologies add."""

from fiefdom.engine.codes import NONE, Refusal
from fiefdom.engine.kernels import inlined, unchecked
from fiefdom.engine.lanes import take_bit
from fiefdom.engine.refusals import Verdict, refuse
from fiefdom.engine.rules import Gate, Gates, Rules
from fiefdom.engine.state import City
from fiefdom.engine.vectors import bits, lanes


@inlined
def pass_gates(verdict: Verdict, gates: Gates, city: City) -> Verdict:
    """`check_gate` for all the buildings, or all the units."""
    low, unlearned, keys, unknown = 0, 0, gates.keys, gates.studies & ~city.technologies
    while keys:
        building, keys = take_bit(keys)
        low |= bits(lanes(gates.needs[building].levels) > city.levels[building])
    while unknown:
        technology, unknown = take_bit(unknown)
        unlearned |= gates.technologies[technology]
    verdict = refuse(verdict, low, Refusal.BUILDINGS_TOO_LOW)
    return refuse(verdict, unlearned, Refusal.NOT_RESEARCHED)


@unchecked
def check_gate(gate: Gate, city: City) -> Refusal:
    if too_low(gate, city) != NONE:
        return Refusal.BUILDINGS_TOO_LOW
    return Refusal.NOT_RESEARCHED if gate.technologies & ~city.technologies else Refusal.NONE


@unchecked
def too_low(gate: Gate, city: City) -> int:
    """A building that must rise before `city` passes the gate, or NONE."""
    for index in range(gate.count):
        if city.levels[gate.buildings[index]] < gate.levels[index]:
            return int(gate.buildings[index])
    return NONE


@unchecked
def bonus(rules: Rules, technologies: int, boost: int, subject: int) -> float:
    """What these technologies add to one number of a unit or resource: 0.1 is a tenth more."""
    total = 0.0
    while technologies:
        technology, technologies = take_bit(technologies)
        total += rules.technologies[technology].boosts[boost, subject]
    return total
