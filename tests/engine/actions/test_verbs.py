"""A verb that is only half added fails loudly."""

import importlib
import runpy
from enum import IntEnum
from typing import Literal

import pytest

import fiefdom
from fiefdom.engine.actions.orders import encode_order
from fiefdom.engine.actions.table import VERBS
from fiefdom.engine.actions.verbs.found import Found
from fiefdom.engine.jit.records import table
from fiefdom.engine.round import entries
from fiefdom.engine.state import codes
from fiefdom.engine.state.rows import OrderRow


def import_again(module):
    """Run its source once more, and leave the module itself as it is."""
    file = importlib.import_module(module).__file__
    runpy.run_path(file, run_name=module + "_again")


def with_another(enumeration):
    return IntEnum(enumeration.__name__, [*enumeration.__members__, "ANOTHER"], start=0)


def test_a_verb_with_no_module_stops_the_import(monkeypatch):
    monkeypatch.setattr(codes, "Verb", with_another(codes.Verb))
    with pytest.raises(ImportError, match="a class for each `Verb`"):
        import_again("fiefdom.engine.actions.table")


def test_an_order_that_kept_the_verb_of_the_one_it_was_copied_from_stops_the_import(monkeypatch):
    monkeypatch.setattr(Found.model_fields["verb"], "default", "train")
    with pytest.raises(ImportError, match=r"FOUND.* does not go with"):
        import_again("fiefdom.engine.actions.table")


def test_a_wording_with_an_unknown_word_stops_the_import(monkeypatch):
    monkeypatch.setitem(VERBS[codes.Verb.FOUND].journal, codes.Happening.FOUNDING_PAID, "{unit}")
    with pytest.raises(ImportError, match=r"FOUNDING_PAID.* may use"):
        import_again("fiefdom.engine.game.history")


def test_a_journal_entry_with_no_wording_stops_the_import(monkeypatch):
    monkeypatch.setattr(codes, "Happening", with_another(codes.Happening))
    with pytest.raises(ImportError, match=r"ANOTHER.* needs a wording"):
        import_again("fiefdom.engine.game.history")


def test_an_order_of_no_verb_is_not_played_as_another():
    worlds, _ = fiefdom.World("duel", 0).location
    order = table(OrderRow, 1, sizes=worlds.book.sizes)
    order["verb"], order["city"] = len(codes.Verb), worlds.table("players")["hand"][0, 0]
    refusal = entries.give_order(worlds.book.table, worlds.buffers[0], 0, order, True)
    assert refusal == codes.Refusal.NOT_IN_GAME


def test_a_field_of_an_order_must_say_where_it_is_stored():
    class Careless(Found):
        verb: Literal["found"] = "found"
        name: str

    worlds, _ = fiefdom.World("duel", 0).location
    book, order = worlds.book, Careless(city=(0, 0), target=(1, 1), name="Ur")
    with pytest.raises(TypeError, match=r"Careless\.name"):
        encode_order(book.scenario.game, book.rules, worlds.open(0), order)


def test_each_order_is_public_and_each_refusal_has_its_reason():
    assert all(getattr(fiefdom.orders, one.order.__name__) is one.order for one in VERBS.values())
    assert [refusal for refusal in codes.Refusal if not refusal.reason] == [codes.Refusal.NONE]
