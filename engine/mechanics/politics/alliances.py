"""Alliances that form and break (Barata). `seats/teams.py` has what allies share.

A player invites another, who may accept until the invitation lapses, if they have no allies. Anyone
may give notice, which is public, and leaves when it runs out. Until then they neither invite nor
accept, even if their allies have gone first. A player who is out leaves at once.
"""

from ...jit.kernels import entry, inlined, kernel
from ...state.codes import NONE, Alarm, Happening, Mission, Refusal
from ...state.journal import note
from ...state.layout import State
from ...state.rows import ARMY_SLOTS, FIRST_SUPPORT, CityRow
from ...state.rules import NEVER, Rules
from ...state.tiles import mark_changed
from ...state.timers import set_timer
from ..seats.teams import is_friend, link_allies, move_borders
from ..war.armies import owner_of, unlist_threat, unstation
from ..war.marches import head_home
from ..war.traffic import weigh_threat
from .relations import inform, relation_with, remember


@inlined
def alliance_size(world: State, seat: int) -> int:
    """1 for a player who is alone."""
    member, size = world.players[seat].alliance, 0
    while member != NONE:
        member, size = world.players[member].next_ally, size + 1
    return size


@inlined
def has_allies(world: State, seat: int) -> bool:
    return world.players[world.players[seat].alliance].next_ally != NONE


@inlined
def has_invited(rules: Rules, world: State, seat: int, other: int) -> bool:
    return relation_with(rules, world, seat, other).inviting_second > world.second


@inlined
def check_recruiting(rules: Rules, world: State, seat: int) -> Refusal:
    """Say why the player can bring nobody into their alliance now. Everyone can tell."""
    if world.diplomacy[seat].public.leaves_second:
        return Refusal.UNDER_NOTICE
    full = alliance_size(world, seat) >= rules.politics.alliance_size
    return Refusal.ALLIANCE_FULL if full else Refusal.NONE


@inlined
def check_invitation(rules: Rules, world: State, seat: int, other: int) -> Refusal:
    if is_friend(world, world.players[seat], other):
        return Refusal.FRIENDLY_TARGET
    if has_invited(rules, world, seat, other):
        return Refusal.ALREADY_INVITED
    return check_recruiting(rules, world, seat)


@kernel
def check_acceptance(rules: Rules, world: State, seat: int, inviter: int) -> Refusal:
    if relation_with(rules, world, seat, inviter).invited_second <= world.second:
        return Refusal.NOT_INVITED
    if not world.players[inviter].city_count:
        return Refusal.INVITER_OUT
    if has_allies(world, seat):
        return Refusal.ALREADY_ALLIED
    if world.diplomacy[seat].public.leaves_second:
        return Refusal.UNDER_NOTICE
    return check_recruiting(rules, world, inviter)


@inlined
def check_leaving(world: State, seat: int) -> Refusal:
    if world.diplomacy[seat].public.leaves_second:
        return Refusal.ALREADY_LEAVING
    return Refusal.NONE if has_allies(world, seat) else Refusal.NO_ALLIES


@kernel
def invite(rules: Rules, world: State, city: CityRow, other: int) -> None:
    until = world.second + rules.politics.invitation_seconds
    remember(rules, world, city.owner, other).inviting_second = until
    inform(rules, world, other, city.owner).invited_second = until
    world.diplomacy[other].invited_second = until
    world.diplomacy[city.owner].counters.invitations_sent += 1
    entry = note(world, Happening.INVITED, city.owner, city.tile)
    entry.other_player, entry.amount = other, until


@kernel
def accept(rules: Rules, world: State, city: CityRow, inviter: int) -> None:
    seat, old = city.owner, world.players[inviter].alliance
    note(world, Happening.ACCEPTED, seat, city.tile).other_player = inviter
    if not has_allies(world, inviter):
        _begin_tenure(world, inviter)
    _begin_tenure(world, seat)
    member = old
    while member != NONE:
        _drop_invitations(rules, world, seat, member)
        _drop_invitations(rules, world, member, seat)
        world.players[member].alliance = min(old, seat)
        member = world.players[member].next_ally
    world.players[seat].alliance = min(old, seat)
    link_allies(rules, world)
    _regroup(rules, world, seat)


@kernel
def give_notice(rules: Rules, world: State, city: CityRow) -> None:
    seat, second = city.owner, world.second + rules.politics.notice_seconds
    world.diplomacy[seat].public.leaves_second = second
    set_timer(world, second, Alarm.PARTING, seat)
    note(world, Happening.NOTICE_GIVEN, seat, city.tile).amount = second
    member = world.players[seat].alliance
    while member != NONE:
        world.diplomacy[member].news += member != seat
        member = world.players[member].next_ally


@kernel
def end_notice(rules: Rules, world: State, seat: int) -> None:
    world.diplomacy[seat].public.leaves_second = 0
    world.diplomacy[seat].counters.alliances_left += has_allies(world, seat)
    member = world.players[seat].alliance
    while member != NONE:
        if member != seat:
            _remember_parting(rules, world, seat, member, True)
            _remember_parting(rules, world, member, seat, False)
        member = world.players[member].next_ally
    _part(rules, world, seat)


@entry
def part_ways(rules: Rules, world: State, seat: int) -> None:
    """For a player who is out."""
    _part(rules, world, seat)


@kernel
def _part(rules: Rules, world: State, seat: int) -> None:
    if not has_allies(world, seat):
        return
    member = world.players[seat].alliance
    rest = world.players[seat].next_ally if member == seat else member
    note(world, Happening.PARTED, seat, NONE).other_player = rest
    _call_off_attacks(world, seat)
    while member != NONE:
        world.players[member].alliance = seat if member == seat else rest
        member = world.players[member].next_ally
    link_allies(rules, world)
    world.diplomacy[seat].public.allied_second = 0
    world.diplomacy[rest].public.allied_second *= has_allies(world, rest)
    member = rest
    while member != NONE:
        _send_support_home(rules, world, seat, member)
        _send_support_home(rules, world, member, seat)
        member = world.players[member].next_ally
    _regroup(rules, world, seat)
    _regroup(rules, world, rest)


@kernel
def _regroup(rules: Rules, world: State, seat: int) -> None:
    """The player's alliance has changed, and so have its sight and the attacks that threaten it."""
    member = world.players[seat].alliance
    while member != NONE:
        player = world.players[member]
        if player.city_count:
            mark_changed(rules, world, world.cities[player.hand].tile)
        row = player.first_threat
        while row != NONE:
            weigh_threat(world, world.armies[row], member)
            row = world.armies[row].next
        world.diplomacy[member].news += 1
        member = player.next_ally
    move_borders(world, world.players[seat])


@kernel
def _call_off_attacks(world: State, seat: int) -> None:
    """Those within the player's alliance. They have shown as no threat, so they must never land."""
    member = world.players[seat].alliance
    while member != NONE:
        row = world.players[member].first_threat
        while row != NONE:
            army = world.armies[row]
            following = army.next
            if is_friend(world, world.players[member], owner_of(world, army)):
                unlist_threat(world, row, member)
                army.target_serial, army.target_owner = NEVER, NONE  # as if its target had gone
            row = following
        member = world.players[member].next_ally


@kernel
def _send_support_home(rules: Rules, world: State, seat: int, host: int) -> None:
    home = world.players[seat].hand
    for _ in range(world.players[seat].city_count):
        city = world.cities[home]
        for slot in range(FIRST_SUPPORT, ARMY_SLOTS):
            mission, row = city.missions[slot], city.links.armies[slot]
            if (
                mission == Mission.STATIONED
                and world.cities[world.armies[row].target].owner == host
            ):
                unstation(world, row)
                head_home(rules, world, row)
            elif mission == Mission.SUPPORT and world.armies[row].target_owner == host:
                world.armies[row].target_serial = NEVER  # no city has it, so the army turns back
        home = city.links.next_turn


@kernel
def _begin_tenure(world: State, seat: int) -> None:
    world.diplomacy[seat].public.allied_second = world.second
    world.diplomacy[seat].counters.alliances_joined += 1


@kernel
def _drop_invitations(rules: Rules, world: State, seat: int, ally: int) -> None:
    relation = remember(rules, world, seat, ally)
    relation.invited_second = relation.inviting_second = 0


@kernel
def _remember_parting(rules: Rules, world: State, seat: int, other: int, left: bool) -> None:
    relation = remember(rules, world, seat, other)
    relation.parted_second, relation.deserted, relation.betrayed = world.second, left, False
