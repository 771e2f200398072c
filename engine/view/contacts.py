"""Keeping a city's target slots in step with the reports that its owner still has."""

from ..jit.bitsets import each_bit, first_bits
from ..jit.kernels import inlined, kernel
from ..jit.vectors import bits, vector
from ..mechanics.reports import oldest_report, report_row
from ..state.codes import NONE, Side
from ..state.layout import State
from ..state.rows import Contact, ReportRow, Surroundings
from ..state.rules import Rules
from ..state.tiles import city_at


@kernel
def contacts_stand(rules: Rules, world: State, near: Surroundings) -> bool:
    """Whether a survey has just found the same targets, in the same hands, as the one before."""
    for slot in range(rules.rival_slots + rules.event_slots):
        seen, tile = world.contacts[near.first_contact + slot], near.aims.tiles.targets[slot]
        if seen.tile != tile:
            return False
        if tile != NONE:
            seen.city = city_at(rules, world, tile)
            city = world.cities[seen.city]
            if city.owner != seen.owner or city.nation != seen.nation or city.event != seen.event:
                return False
    return True


@kernel
def open_contacts(rules: Rules, world: State, row: int, near: Surroundings) -> None:
    """Start afresh on the targets that a survey has just found for the city in `row`."""
    slots = rules.rival_slots + rules.event_slots
    near.first_contact, near.report_count, near.last_raid = row * slots, NONE, NONE
    for slot in range(slots):
        tile = near.aims.tiles.targets[slot]
        open_contact(rules, world, tile, world.contacts[near.first_contact + slot])


@kernel
def open_contact(rules: Rules, world: State, tile: int, contact: Contact) -> None:
    """One with what stands on `tile`, which may be NONE, and with no report on it yet."""
    contact.last_attack = contact.last_intel = contact.last_raid = NONE
    contact.attacked_second, contact.hostile_second, contact.attack_won = NONE, NONE, False
    contact.tile = tile
    contact.city = contact.owner = contact.nation = contact.event = NONE
    if tile != NONE:
        contact.city = city_at(rules, world, tile)
        city = world.cities[contact.city]
        contact.owner, contact.nation, contact.event = city.owner, city.nation, city.event


@kernel
def take_in_reports(rules: Rules, world: State, near: Surroundings) -> None:
    """Read the reports that are new, and forget what came from those whose rows they took."""
    count = world.players[near.player].report_count
    first = max(near.report_count, oldest_report(rules, world, near.player))
    for slot in range(rules.rival_slots + rules.event_slots):
        contact = world.contacts[near.first_contact + slot]
        _forget(rules, contact, report_row(rules, near.player, first), count - first)
    for number in range(first, count):
        row = report_row(rules, near.player, number)
        report = world.reports[row]
        raided, attacked = report.side == Side.DEFENDER, report.side == Side.ATTACKER
        if raided or near.last_raid == row:
            near.last_raid = row if raided else NONE
        tile = report.source if raided else report.tile
        slots = first_bits(rules.rival_slots + rules.event_slots) * (raided | attacked)
        for slot in each_bit(bits(vector(near.aims.tiles.targets) == tile) & slots):
            learn(world.contacts[near.first_contact + slot], report, row)
    near.report_count = count


@inlined
def learn(contact: Contact, report: ReportRow, row: int) -> None:
    """Take in a report of an attack by the contact, or on it."""
    if report.side == Side.DEFENDER:
        contact.last_raid, contact.hostile_second = row, report.second
        return
    contact.last_attack, contact.attacked_second = row, report.second
    contact.attack_won = report.won
    if report.intel.second != NONE:
        contact.last_intel = row


@inlined
def _forget(rules: Rules, contact: Contact, start: int, count: int) -> None:
    """Drop what rests on `count` rows of a ring of reports, from `start`."""
    if _is_among(rules, contact.last_attack, start, count):
        contact.last_attack, contact.attacked_second, contact.attack_won = NONE, NONE, False
    if _is_among(rules, contact.last_raid, start, count):
        contact.last_raid = contact.hostile_second = NONE
    if _is_among(rules, contact.last_intel, start, count):
        contact.last_intel = NONE


@inlined
def _is_among(rules: Rules, row: int, start: int, count: int) -> bool:
    return (row != NONE) & (row - start + rules.report_cap * (row < start) < count)
