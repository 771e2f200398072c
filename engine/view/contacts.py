"""Keeping a city's target slots in step with the reports that its owner still has."""

from ..jit.kernels import kernel
from ..jit.records import clear, copy_record
from ..mechanics.reports import oldest_report, report_row
from ..mechanics.sleep import wake
from ..state.codes import NONE, Side
from ..state.layout import State
from ..state.rows import Contact, IntelRow, ReportRow, Surroundings
from ..state.rules import NEVER, Rules
from ..state.tiles import city_at


@kernel
def contacts_stand(rules: Rules, world: State, near: Surroundings) -> bool:
    """Whether a survey has just found the same targets, in the same hands, as the one before."""
    for slot in range(rules.rival_slots + rules.event_slots):
        contact, tile = world.contacts[near.first_contact + slot], near.tiles.targets[slot]
        if contact.sighting.tile != tile:
            return False
        if tile != NONE:
            contact.city = city_at(rules, world, tile)
            city, seen = world.cities[contact.city], contact.sighting
            if city.owner != seen.owner or city.nation != seen.nation or city.event != seen.event:
                return False
    return True


@kernel
def open_contacts(rules: Rules, world: State, row: int, near: Surroundings) -> None:
    """Start afresh on the targets that a survey has just found for the city in `row`."""
    slots = rules.rival_slots + rules.event_slots
    near.first_contact, near.report_count, near.last_raid = row * slots, NONE, NONE
    near.oldest_used = NEVER
    _forget(near.raid_intel)
    for slot in range(slots):
        contact, tile = world.contacts[near.first_contact + slot], near.tiles.targets[slot]
        sighting = contact.sighting
        _forget_before(contact, NEVER)
        sighting.tile = tile
        contact.city = sighting.owner = sighting.nation = sighting.event = NONE
        if tile != NONE:
            contact.city = city_at(rules, world, tile)
            city = world.cities[contact.city]
            sighting.owner, sighting.nation, sighting.event = city.owner, city.nation, city.event
    wake(world, row)


@kernel
def take_in_reports(rules: Rules, world: State, row: int, near: Surroundings) -> None:
    """Read the reports that are new, and forget what came from those that they pushed out."""
    player, last_raid = near.player, near.last_raid
    oldest, count = oldest_report(rules, world, player), world.players[player].report_count
    for number in range(max(near.report_count, oldest), count):
        report = world.reports[report_row(rules, player, number)]
        if report.side == Side.DEFENDER:
            near.last_raid = number
        elif report.side != Side.ATTACKER:
            continue
        tile = report.source if report.side == Side.DEFENDER else report.tile
        for slot in range(rules.rival_slots + rules.event_slots):
            if near.tiles.targets[slot] == tile:
                _learn(world.contacts[near.first_contact + slot], report, number)
                near.oldest_used = min(near.oldest_used, number)
                wake(world, row)
    near.report_count = count
    if near.last_raid != last_raid:
        copy_record(near.raid_intel, world.reports[report_row(rules, player, near.last_raid)].intel)
    elif NONE < last_raid < oldest:
        near.last_raid = NONE
        _forget(near.raid_intel)
    if near.oldest_used < oldest:
        _drop_reports(rules, world, row, near, oldest)


@kernel
def _learn(contact: Contact, report: ReportRow, number: int) -> None:
    sighting = contact.sighting
    if report.side == Side.DEFENDER:
        contact.last_raid, sighting.hostile_second = number, report.second
        return
    contact.last_attack, sighting.attacked_second = number, report.second
    sighting.attack_won = report.won
    if report.intel.second != NONE:
        contact.last_intel = number
        copy_record(sighting.intel, report.intel)


@kernel
def _drop_reports(rules: Rules, world: State, row: int, near: Surroundings, oldest: int) -> None:
    near.oldest_used = NEVER
    for slot in range(rules.rival_slots + rules.event_slots):
        contact = world.contacts[near.first_contact + slot]
        if _oldest_in(contact) < oldest:
            _forget_before(contact, oldest)
            wake(world, row)
        near.oldest_used = min(near.oldest_used, _oldest_in(contact))


@kernel
def _oldest_in(contact: Contact) -> int:
    oldest = NEVER
    for number in (contact.last_attack, contact.last_intel, contact.last_raid):
        if number != NONE:
            oldest = min(oldest, number)
    return oldest


@kernel
def _forget_before(contact: Contact, oldest: int) -> None:
    sighting = contact.sighting
    if contact.last_attack < oldest:
        contact.last_attack, sighting.attacked_second, sighting.attack_won = NONE, NONE, False
    if contact.last_raid < oldest:
        contact.last_raid = sighting.hostile_second = NONE
    if contact.last_intel < oldest:
        contact.last_intel = NONE
        _forget(sighting.intel)


@kernel
def _forget(intel: IntelRow) -> None:
    clear(intel)
    intel.second = NONE
