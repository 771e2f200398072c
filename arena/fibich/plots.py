"""The experiment's pictures, from the fields of its JSON."""

from collections.abc import Mapping
from typing import Any

from fiefdom.viewer.triangles import Cell, Panel, Shares, render_triangles

from .findings import LEADERS
from .players import PLAYERS, Parameters
from .variants import NAMED, Variant

Summary = Mapping[str, Any]


def best_parameters(summary: Summary) -> str:
    values = {shares: one["leaders_parameters"] for shares, one in _by_shares(summary).items()}
    panels = [
        Panel(name, {at: Cell(f"{own[name]:.0f}", own[name] / 100) for at, own in values.items()})
        for name in Parameters._fields
    ]
    legend = f"Each parameter's mean over the {LEADERS} sets with the best mean outcome"
    return _render(summary, "The best parameters in each game", legend, panels)


def random_place(summary: Summary) -> str:
    places = {shares: one["random_place"] for shares, one in _by_shares(summary).items()}
    cells = {
        at: Cell(str(place), (PLAYERS - place) / (PLAYERS - 1)) for at, place in places.items()
    }
    legend = "By mean outcome. 1 is best, and darker is better"
    return _render(summary, f"Random's place of {PLAYERS}", legend, [Panel("", cells)])


def champions(summary: Summary) -> str:
    variants, numbers, gains = _by_shares(summary), {}, {}
    most = max(0.01, *(one["gain"] or 0 for one in variants.values()))
    for at, one in variants.items():
        numbers[at] = Cell(str(one["champion"]), (one["gain"] or 0) / most, one["gain_significant"])
        if one["gain"] is not None:
            gains[at] = numbers[at]._replace(text=f"{100 * one['gain']:z.0f}")
    panels = [Panel("the champion's number", numbers), Panel("its gain in outcome, x 100", gains)]
    legend = "Darker is a larger gain, and a ring a significant one"
    return _render(summary, "Each game's champion against the all-rounder", legend, panels)


def _by_shares(summary: Summary) -> dict[Shares, Summary]:
    return {NAMED[one["variant"]]: one for one in summary["variants"]}


def _render(summary: Summary, title: str, legend: str, panels: list[Panel]) -> str:
    legend = f"{legend}. Games in each cell: {summary['repeats']:,}."
    corners = [f"{corner} game" for corner in Variant._fields]
    return render_triangles(title, legend, corners, panels)
