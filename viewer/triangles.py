"""Numbers over a triangle of three shares, as an SVG picture of labelled hexagons."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .palette import blend

Shares = tuple[int, int, int]  # percentages in tens, for the top, left and right corners

CELL = 28  # pixels from one hexagon to the next
ROW = CELL * math.sqrt(3) / 2
PANEL_WIDTH, PANEL_HEIGHT, HEADING = 12 * CELL, 350, 56
MOST_COLUMNS = 3
INK, PALE, DEEP = "#10141a", "#f0f5fa", "#004a87"


class Cell(NamedTuple):
    text: str
    depth: float  # of its colour, from 0 to 1
    marked: bool = False  # with a ring


class Panel(NamedTuple):
    title: str
    cells: Mapping[Shares, Cell]  # the others are drawn empty


def render_triangles(
    title: str, legend: str, corners: Sequence[str], panels: Sequence[Panel]
) -> str:
    """A picture with a triangle for each panel."""
    columns = min(MOST_COLUMNS, len(panels))
    width = max(columns, 2) * PANEL_WIDTH
    height = HEADING + math.ceil(len(panels) / columns) * PANEL_HEIGHT
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    svg.attrib |= {"width": str(width), "font-family": "sans-serif", "text-anchor": "middle"}
    SubElement(svg, "title").text = title
    SubElement(svg, "rect", width="100%", height="100%", fill="white")
    _write(svg, width / 2, 24, title, 17).set("font-weight", "bold")
    _write(svg, width / 2, 44, legend, 12)
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        x, y = (column + 0.5) * width / columns, HEADING + row * PANEL_HEIGHT
        _draw_panel(SubElement(svg, "g", transform=f"translate({x:g} {y})"), corners, panel)
    indent(svg, "")
    return tostring(svg, "unicode") + "\n"


def _draw_panel(group: Element, corners: Sequence[str], panel: Panel) -> None:
    top = 60
    _write(group, 0, 20, panel.title, 14).set("font-weight", "bold")
    _write(group, 0, top - 21, corners[0], 11)
    for side, corner in zip((-1, 1), corners[1:], strict=True):
        _write(group, side * 4 * CELL, top + 10 * ROW + 30, corner, 11)
    for row in range(11):
        for right in range(row + 1):
            cell = panel.cells.get((100 - 10 * row, 10 * (row - right), 10 * right))
            _draw_cell(group, (right - row / 2) * CELL, top + row * ROW, cell)


def _draw_cell(group: Element, x: float, y: float, cell: Cell | None) -> None:
    radius, angles = (CELL - 1.5) / math.sqrt(3), [math.pi * side / 3 for side in range(6)]
    points = " ".join(
        f"{x + radius * math.sin(angle):.1f},{y + radius * math.cos(angle):.1f}" for angle in angles
    )
    if cell is None:
        SubElement(group, "polygon", points=points, fill="none", stroke="#ddd")
        return
    depth = min(1.0, max(0.0, cell.depth))
    ink = "white" if depth > 0.68 else INK
    SubElement(group, "polygon", points=points, fill=blend(PALE, DEEP, depth))
    if cell.marked:
        SubElement(group, "circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r="11.5", fill="none", stroke=ink)
    _write(group, x, y + 4, cell.text, 11, ink)


def _write(parent: Element, x: float, y: float, text: str, size: int, ink: str = INK) -> Element:
    element = SubElement(parent, "text", {"font-size": str(size)}, x=f"{x:.1f}", y=f"{y:.1f}")
    element.set("fill", ink)
    element.text = text
    return element
