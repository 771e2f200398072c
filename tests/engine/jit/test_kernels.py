"""What compiled code promises, whatever it borrows from inside Numba."""

import subprocess
import sys

import numpy as np
import pytest

from fiefdom.engine.jit.calls import address_of, call_at
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.jit.records import Record, table
from fiefdom.engine.state.layout import State, blank_world, open_world, table_of
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.state.sizes import LARGEST


@kernel
def item(items, index):
    return items[index]


@entry
def read(items, index):
    return item(items, index)


@kernel
def put(items, index):
    items[index] = 1


@entry
def write(items, index):
    put(items, index)


@kernel
def points_of(world, player, city):
    return world.players[player].points + world.cities[city].points


@entry
def hook(world: State, player: int, city: int):
    return points_of(world, player, city)


@entry
def call_hook(address, rules, buffer, player, city):
    return call_at(address, (open_world(rules[0], buffer), player, city))


@pytest.mark.parametrize("index", [3, -1, 2**40])
def test_a_bad_index_raises_and_writes_nothing(index):
    items = np.arange(10, 15)
    assert read(items[1:4], 2) == 13
    for call in (read, write):
        with pytest.raises(IndexError):
            call(items[1:4], index)
    assert items.tolist() == [10, 11, 12, 13, 14]


def test_each_axis_has_its_own_bound():
    items = np.arange(6).reshape(2, 3)
    assert read(items, (1, 2)) == 5
    with pytest.raises(IndexError):
        read(items, (0, 3))


def test_a_worlds_tables_have_bounds_and_only_players_count_from_the_end():
    """The call goes through an address, which widens its numbers and passes the error back."""

    def points_in(buffer, player, city):
        return call_hook(address_of(hook, LARGEST), rules, buffer, np.int32(player), city)

    rules = table(Rules, 1, sizes=LARGEST)
    buffer = blank_world(LARGEST, {"players": 2, "cities": 3})
    table_of(buffer, "players")["points"] = 10, 20
    table_of(buffer, "cities")["points"] = 1, 2, 3
    assert (points_in(buffer, 0, 2), points_in(buffer, -1, 0)) == (13, 21)
    for player, city in ((2, 0), (-3, 0), (0, 3), (0, -1)):
        with pytest.raises(IndexError):
            points_in(buffer, player, city)


# Ctrl-C comes while Numba takes in a list of declarations, of which it would lose the rest.
INTERRUPTED = """
import _thread, signal
from numba.core.typing.context import BaseContext
from fiefdom.engine.jit.kernels import entry, kernel

signal.signal(signal.SIGINT, signal.default_int_handler)
insert = BaseContext.insert_global

def interrupt(context, value, kind):
    if value is first:
        _thread.interrupt_main()
    insert(context, value, kind)

first, second = kernel(lambda n: n + 1), kernel(lambda n: n * 2)
both = entry(lambda n: second(first(n)))
BaseContext.insert_global = interrupt
try:
    both(20)
except KeyboardInterrupt:
    print(both(20))
"""


@pytest.mark.slow
def test_ctrl_c_as_a_compile_begins_spoils_no_later_compile():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED], capture_output=True, text=True)
    assert done.stdout.strip() == "42", done.stderr
    assert done.stderr.count("compiling for first use") == 1


@pytest.mark.slow
def test_an_entry_compiles_while_python_exits():
    code = "import atexit, fiefdom.engine.jit.kernels as k; "
    code += "atexit.register(lambda: print(k.entry(lambda n: 2 * n)(21)))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == "42", done.stderr


def test_python_reads_and_writes_a_records_fields_as_attributes():
    class Inner(Record):
        count: int

    class Outer(Record):
        inner: Inner

    rows = table(Outer, 1)
    rows[0].inner.count += 2
    assert rows["inner"]["count"].tolist() == [2]
    assert not hasattr(rows[0], "count")
