"""The reports can be read 390 pixels wide, and by touch."""

from pathlib import Path

import pytest

import fiefdom
from fiefdom.viewer.balance import render_balance

pytestmark = pytest.mark.slow

REALMS = Path(__file__).parents[2] / "support" / "realms.yaml"
CUT_OFF = """[...document.querySelectorAll("html, .scroll, .tall, .name, th, td")]
  .filter(one => one.scrollWidth > one.clientWidth + 1 || one.matches(".name") &&
    one.scrollHeight > one.clientHeight + 1).map(one => one.textContent.trim().slice(0, 40))"""


@pytest.fixture(scope="module")
def page():
    vary = {"game.units.soldier.cost.gold": [20, 30, 40]}
    agents = ["somebody=random", "nobody=idle"]
    return render_balance(fiefdom.balance(REALMS, 4, vary=vary, agents=agents, workers=1).to_json())


def test_nothing_is_cut_off_and_a_tap_shows_a_tooltip(show, page):
    tab = show(page, size=(390, 800)).page
    assert tab.evaluate(CUT_OFF) == []
    cell = tab.locator(".matrix td[title]").first
    cell.tap()
    assert "end by conquest" in cell.evaluate("cell => getComputedStyle(cell, '::after').content")


def test_nothing_is_cut_off_in_a_tournaments_report(show, tmp_path):
    fiefdom.tournament(["random", "idle"], REALMS, 2, out=tmp_path / "cup", workers=1)
    page = (tmp_path / "cup" / "report.html").read_text("utf-8")
    assert show(page, size=(390, 800)).page.evaluate(CUT_OFF) == []
