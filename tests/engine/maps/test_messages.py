"""A wrong map or type of terrain is refused, with the place and the cause."""

import pytest
from support.lands import TERRAIN, drawn
from support.tiny import SCENARIO

from fiefdom import ConfigError, load_scenario

GENERATED = {"game.terrain": TERRAIN}
MIRRORED = {"players": 2, "nations": None, "placement.kind": "mirrored"}
CROWD = {"starting_cities": {"first": {"seat": 0}, "second": {"seat": 0}}}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (drawn("0.. .x1"), "map.drawing: unknown symbol 'x' at (1, 1); use '.' (plain), '='"),
        (drawn("0.. .. ..1"), "ragged: the row at y = 1 has 2 tiles, where that at y = 0 has 3"),
        (drawn("0... ... ..1"), "ragged: the row at y = 0 has 4 tiles, where that at y = 1 has 3"),
        (drawn("0~. ~.. ..1"), "map.starts.0: (0, 0) is walled in: no route leads to the start at"),
        (drawn("0.. .^^ ~^1", "hex"), "map.starts.1: (2, 2) is walled in"),
        (drawn("0.1 ~~~ ~n~"), "the hill at (1, 2) is cut off from the start at (0, 0)"),
        (drawn("0=1") | CROWD, "has room for 2 cities, and the game starts with 3"),
        (drawn("0.1") | {"map_size": 15}, "map_size: is 15, but map.drawing is 3 by 1; use 3"),
        (drawn("0.1") | {"map.starts": [[0, 0]]}, "for each of 2 players, and has 1"),
        (drawn("0.1") | {"map.starts": [[0, 0], [0, 1]]}, "starts.1: (0, 1) is off the drawing"),
        (drawn("0=1") | {"map.starts": [[0, 0], [1, 0]]}, "(1, 0) is on road, where no city can"),
        (drawn("0.1") | {"map.starts": [[0, 0], [0, 0]]}, "is also the start of seat 0"),
        (drawn("0.1") | {"map.drawing": " "}, "map.drawing: is empty"),
        (drawn("01" + "." * 300), "is 302 tiles across; the limit is 256"),
        ({"map.tiles": "hex"}, "map: needs a game that lists types under 'terrain'"),
        (GENERATED | {"map.starts": [[0, 0]]}, "map.starts: need a map.drawing"),
        (GENERATED | MIRRORED | {"map.tiles": "hex"}, "map_size: must be even"),
        (GENERATED | {"game.terrain.lake.symbol": "."}, "'.' is the symbol of 'plain' too"),
        (GENERATED | {"game.terrain.lake.symbol": "~~"}, "one visible character"),
        (GENERATED | {"game.terrain.lake.colour": "red;"}, "lake.colour: a colour is written as"),
        (GENERATED | {"game.terrain.hill.production.wod": 2}, "did you mean 'wood'"),
        (GENERATED | {"game.terrain.hill.nations.sout": {}}, "did you mean 'south'"),
        ({"game.terrain.lake": TERRAIN["lake"]}, "both walkable and habitable"),
        ({"game.terrain.plain": {"symbol": ".", "share": 0}}, "a type with a share above 0"),
    ],
)
def test_a_fault_is_named_with_its_place(overrides, message):
    with pytest.raises(ConfigError) as caught:
        load_scenario(SCENARIO, overrides)
    assert message in str(caught.value)


def test_tiles_that_meet_at_a_corner_are_joined_on_hexes_alone():
    load_scenario(SCENARIO, drawn("~0~ 1~~", "hex"))
    with pytest.raises(ConfigError, match="walled in"):
        load_scenario(SCENARIO, drawn("~0~ 1~~", "square"))
