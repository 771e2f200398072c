"""Keeping a city's target slots in step with the reports that its owner still has."""

from fiefdom.engine.codes import NONE, Side
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.records import clear, copy_record
from fiefdom.engine.reports import oldest_report, report_row
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import Contact, Intel, Report, Surroundings
from fiefdom.engine.tiles import city_at


@kernel
def open_contacts(rules: Rules, world: State, row: int, near: Surroundings) -> None:
    """Start afresh on the targets that a survey has just found for the city in `row`."""
    slots = rules.rival_slots + rules.event_slots
    near.first_contact, near.report_count, near.last_raid = row * slots, NONE, NONE
    for slot in range(slots):
        contact, tile = world.contacts[near.first_contact + slot], near.tiles.targets[slot]
        sighting = contact.sighting
        contact.city = contact.last_attack = contact.last_intel = contact.last_raid = NONE
        sighting.tile = tile
        sighting.owner = sighting.nation = sighting.event = NONE
        if tile != NONE:
            contact.city = city_at(rules, world, tile)
            city = world.cities[contact.city]
            sighting.owner, sighting.nation, sighting.event = city.owner, city.nation, city.event


@kernel
def take_in_reports(rules: Rules, world: State, player: int, near: Surroundings) -> None:
    """Read the reports that are new, and forget what came from those that they pushed out."""
    slots = rules.rival_slots + rules.event_slots
    oldest, count = oldest_report(rules, world, player), world.players[player].report_count
    for number in range(max(near.report_count, oldest), count):
        report = world.reports[report_row(rules, player, number)]
        if report.side == Side.DEFENDER:
            near.last_raid = number
            copy_record(near.raid_intel, report.intel)
        for slot in range(slots):
            _learn(world.contacts[near.first_contact + slot], report, number)
    near.report_count = count
    if near.last_raid < oldest:
        _forget(near.raid_intel)
    for slot in range(slots):
        contact = world.contacts[near.first_contact + slot]
        if contact.last_attack < oldest:
            contact.sighting.attacked_second, contact.sighting.attack_won = NONE, False
        if contact.last_raid < oldest:
            contact.sighting.hostile_second = NONE
        if contact.last_intel < oldest:
            _forget(contact.sighting.intel)


@kernel
def _learn(contact: Contact, report: Report, number: int) -> None:
    sighting = contact.sighting
    if report.side == Side.DEFENDER and report.source == sighting.tile:
        contact.last_raid, sighting.hostile_second = number, report.second
    elif report.side == Side.ATTACKER and report.tile == sighting.tile:
        contact.last_attack, sighting.attacked_second = number, report.second
        sighting.attack_won = report.won
        if report.intel.second != NONE:
            contact.last_intel = number
            copy_record(sighting.intel, report.intel)


@kernel
def _forget(intel: Intel) -> None:
    clear(intel)
    intel.second = NONE
