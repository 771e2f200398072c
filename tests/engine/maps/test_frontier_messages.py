"""Bad settings for a growing map get a message that names the key and the cause."""

import pytest

from fiefdom import InputError, load_scenario

ELVES = "frontier.homelands.elves"
TWO_CITIES = {"capital": {"seat": 0}, "outpost": {"seat": 0}}
FAULTS = [
    ({ELVES: None}, "frontier.homelands: has no prototypes for the nation 'elves'"),
    (
        {"frontier.homelands.elfs": {"capital": "forest", "terrain": {"forest": 1}}},
        "frontier.homelands.elfs: unknown nation 'elfs'; did you mean 'elves'",
    ),
    ({f"{ELVES}.capital": "forrest"}, f"{ELVES}.capital: unknown terrain 'forrest'; did you mean"),
    ({f"{ELVES}.capital": "lake"}, f"{ELVES}.capital: no city can stand on 'lake'"),
    ({"game.terrain.forest.habitable": False}, f"{ELVES}.capital: no city can stand on 'forest'"),
    ({f"{ELVES}.terrain.lake": 1}, f"{ELVES}.terrain.lake: is not walkable, and could wall"),
    ({f"{ELVES}.terrain.forest": 0}, f"{ELVES}.terrain.forest: should be greater than or equal"),
    ({"frontier.neutral.mountain": 1}, "frontier.neutral.mountain: is not walkable"),
    ({"frontier.neutral.desert": 1}, "frontier.neutral.desert: unknown terrain 'desert'"),
    ({"frontier.barriers.swamp": 1}, "frontier.barriers.swamp: is walkable, so it would be no"),
    ({"frontier.barriers": {"lake": None, "mountain": None}}, "frontier.barriers: needs at least"),
    ({"frontier.landmarks.volcano": 0.1}, "frontier.landmarks.volcano: unknown terrain 'volcano'"),
    (
        {"frontier.landmarks": {"lake": 0.75, "mountain": 0.5}},
        "frontier.landmarks: the chances come to 1.25, which is over 1",
    ),
    (
        {"frontier.homeland_radius": 0, "frontier.neutral_rim": 0},
        "frontier.homeland_radius: with neutral_rim it must come to 1 to 16, not 0",
    ),
    ({"players": 7, "map_size": 24}, "map_size: too small to grow 7 zones; use 25 or more"),
    (
        {"players": 16_000, "frontier.neutral_rim": 5},
        "map_size: too small to grow 16,000 zones; use smaller zones",
    ),
    ({"game": "compact", "map.tiles": "square"}, "frontier: zones are made of terrain"),
    ({"map.drawing": "..."}, "map.drawing: cannot go with 'frontier'"),
    ({"placement.kind": "mirrored", "joining": None}, "placement.kind: cannot go with 'frontier'"),
    ({"starting_cities": TWO_CITIES}, "starting_cities: with 'frontier' a seat starts with one"),
]


@pytest.mark.parametrize(("overrides", "message"), FAULTS)
def test_bad_frontier_settings_are_refused_by_key_and_cause(overrides, message):
    with pytest.raises(InputError) as refusal:
        load_scenario("frontier", overrides)
    assert message in str(refusal.value)
