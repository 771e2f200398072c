import re
from html.parser import HTMLParser

import pytest

from fiefdom.viewer.report import Axis, render_report

DASH, MINUS = "\N{EN DASH}", "\N{MINUS SIGN}"


class Page(HTMLParser):
    """A report's tags, and by section the text of each cell in each row."""

    def __init__(self, summary):
        super().__init__()
        self.tags, self.rows, self.in_cell = [], {}, False
        self.html = render_report(summary)
        self.feed(self.html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, [name for name, _ in attrs]))
        if tag == "section":
            self.table = self.rows[dict(attrs)["id"]] = []
        elif tag == "tr":
            self.table.append([])
        elif tag in ("td", "th"):
            self.table[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        if self.in_cell:
            self.table[-1][-1] = f"{self.table[-1][-1]} {data}".strip()

    def body(self, section):
        return [[cell for cell in row if cell] for row in self.rows[section][1:]]


def summary(text="dove", **changes):
    def standing(agent, rating, ahead, win_rate, outcome, forfeits):
        return {
            "agent": agent,
            "name": "rule-v0" if agent == "hawk" else agent,
            "rating": rating,
            "nash_average": min(0.5, win_rate),
            "rating_low": rating - 50,
            "rating_high": rating + 40,
            "ahead_of_next": ahead,
            "games": 1200,
            "forfeits": forfeits,
            "win_rate": win_rate,
            "mean_outcome": outcome,
        }

    def record(win_rate, outcome):
        interval = {"mean_outcome_low": outcome - 0.05, "mean_outcome_high": outcome + 0.05}
        return {"games": 1200, "win_rate": win_rate, "mean_outcome": outcome} | interval

    return {
        "scenario": text,
        "scenario_digest": text,
        "version": text,
        "seed": 7,
        "games": 1200,
        "standings": [
            standing("hawk", 1600.0, 0.98, 0.75, 0.5, 0),
            standing(text, 1400.0, None, 0.25, -0.5, 3),
        ],
        "win_matrix": [[None, 0.75], [0.25, None]],
        "meetings": [[0, 1200], [1200, 0]],
        "by_seat": [{"seat": 0} | record(0.52, 0.04)],
        "by_nation": [{"nation": text} | record(0.5, 0)],
        "lengths": [
            {"steps_from": 1, "steps_to": 999, "games": 300},
            {"steps_from": 1000, "steps_to": 1000, "games": 900},
        ],
        "endings": {"players_out": 1, text: 1199},
        "forfeit_causes": [{"agent": text, "cause": text, "games": 3, "example": "0a"}],
    } | changes


def test_the_page_shows_every_part_of_the_summary():
    page = Page(summary())
    assert page.body("ratings") == [
        ["1", "hawk rule-v0", "1600", "1550 to 1640", "98%", "50%", "75%", "+0.50", "1,200", "0"],
        ["2", "dove", "1400", "1350 to 1440", DASH, "25%", "25%", f"{MINUS}0.50", "1,200", "3"],
    ]
    assert page.rows["matrix"][1:] == [
        ["1 hawk", "", "75% n=1,200"],
        ["2 dove", "25% n=1,200", ""],
    ]
    assert page.body("seats") == [["0", "1,200", "52%", "+0.04", f"{MINUS}0.01 to +0.09"]]
    assert page.body("nations") == [["dove", "1,200", "50%", "+0.00", f"{MINUS}0.05 to +0.05"]]
    assert page.body("lengths") == [[f"1{DASH}999", "300", "25%"], ["1,000", "900", "75%"]]
    assert page.body("forfeits") == [["dove", "dove fiefdom watch . --game 0a", "3"]]


def test_rounding_never_turns_rarely_into_never():
    endings = Page(summary()).body("endings")
    assert endings == [["dove", "1,199", ">99%"], ["players out", "1", "<1%"]]


def test_an_interval_is_drawn_to_scale():
    # The axis runs from 1300 to 1700, and the leader's interval from 1550 to 1640.
    html = render_report(summary())
    assert 'style="left: 62.50%; right: calc(100% - 85.00%)"' in html
    assert '<b style="left: 75.00%">' in html


@pytest.mark.parametrize("limits", [(1500, 1500), (1499.2, 1500.9), (1210, 1790), (-9000, 12_345)])
def test_the_axis_holds_every_interval_with_few_enough_ticks_for_a_phone(limits):
    ticks = Axis.around(*limits).ticks
    assert ticks[0] <= limits[0] <= limits[1] <= ticks[-1]
    assert 2 <= len(ticks) <= 6


@pytest.mark.parametrize(
    "text",
    [
        "</title><script>alert(1)</script>",
        '" onmouseover="alert(1)',
        "<img src=x onerror=alert(1)><!--",
        "{{ 7 * 7 }} &amp; {% raw %}",
    ],
)
def test_names_stay_text(text):
    page = Page(summary(text))
    assert page.tags == Page(summary()).tags
    assert page.body("ratings")[1][1] == text
    assert page.body("forfeits") == [[text, f"{text} fiefdom watch . --game 0a", "3"]]


def test_unprintable_characters_are_spelled_out_and_other_scripts_kept():
    page = Page(summary("Žižka 王\0\u202e\udcff"))
    assert page.body("ratings")[1][1] == r"Žižka 王\x00\u202e\udcff"


def test_the_page_fetches_nothing_and_runs_nothing():
    html = render_report(summary())
    assert html.startswith("<!DOCTYPE html>")
    assert not re.search(r"<script|<link|src=|href=|url\(|@import|https?:", html)


def test_an_agents_rarer_causes_of_forfeit_share_a_row():
    causes = [{"agent": "a", "cause": n, "games": n, "example": ""} for n in range(8, 0, -1)]
    rows = Page(summary(forfeit_causes=causes)).body("forfeits")
    assert [row[-1] for row in rows] == ["8", "7", "6", "5", "4", str(3 + 2 + 1)]


def test_pairs_that_never_met_and_a_lack_of_forfeits_are_said():
    page = Page(summary(win_matrix=[[None] * 2] * 2, meetings=[[0] * 2] * 2, forfeit_causes=[]))
    assert page.body("matrix") == [["1 hawk", DASH], ["2 dove", DASH]]
    assert f"{DASH} never met" in page.html
    assert "no forfeits" in page.html
    assert not re.search("never met|no forfeits", Page(summary()).html)
