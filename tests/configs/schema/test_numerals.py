"""A typed number is read as it was meant, or refused with a message that names the separator."""

import json

import pytest

import fiefdom
from fiefdom.agents.spec_syntax import parse_spec
from fiefdom.configs.parsing.documents import parse_document, parse_overrides

HOUSING = "game.buildings.keep.housing"
ATTACK = "game.units.soldier.attack"

DOUBTFUL = [
    (HOUSING, "[500, 1,000, 2,000]", "1,000 has a comma"),
    (HOUSING, "[500, 1,500, 2,500]", "1,500 has a comma"),
    (HOUSING, "[500,1,500,2,500]", "500,1,500,2,500 has a comma"),
    (HOUSING, "[1,000,2,000,3,000]", "1,000,2,000,3,000 has a comma"),
    (HOUSING, "[500, 1 000, 2 000]", "1 000 has a space"),
    (HOUSING, "[500, 1.125, 2.125]", "the dot in 1.125 may separate thousands; write 1125 or"),
    ("game.buildings.keep.construction", "[1, 1,5, 2]", "1,5 has a comma"),
    ("game.starting_stock", "{gold: 1,000}", "1,000 has a comma"),
    ("ending.steps", "1.000", "the dot in 1.000 may separate thousands; write 1000 or 1"),
    ("ending.steps", "'1.000'", "the dot in 1.000"),
    ("ending.steps", "1,000", "1,000 has a comma"),
    ("ending.steps", "1'000", "1'000 has an apostrophe"),
    ("ending.steps", "1.000.000", "more than one dot"),
    ("step_seconds", "1:30", "1:30 has a colon"),
    ("cities_per_step", "1.000", "the dot in 1.000"),
    (ATTACK, "1.500", "write 1500 or 1.5"),
    (ATTACK, "1,5", "1,5 has a comma"),
]


@pytest.mark.parametrize(("key", "typed", "cause"), DOUBTFUL)
def test_a_doubtful_number_is_refused_in_a_file_and_in_an_override(feud, write, key, typed, cause):
    lines = [f"{'  ' * depth}{part}:" for depth, part in enumerate(key.split("."))]
    path = write("mine.yaml", "\n".join(["extends: feud.yaml", *lines]) + f" {typed}")
    with pytest.raises(fiefdom.ConfigError, match=f"line {len(lines) + 1}: {key}.*{cause}"):
        fiefdom.load_scenario(path)
    with pytest.raises(fiefdom.ConfigError, match=cause):
        fiefdom.load_scenario(feud, parse_overrides([f"{key}={typed}"]))


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        (HOUSING, "[120,240,480]", [120, 240, 480]),
        (HOUSING, "[1_000, 2e3, 3000.0]", [1000, 2000, 3000]),
        ("game.buildings.keep.construction", "[1.000, 1.125, 1.250]", [1, 1.125, 1.25]),
        ("game.train_amounts", "[1,5,half]", [1, 5, "half"]),
        ("cities_per_step", "1e3", 1000),
        (ATTACK, "12.125", 12.125),
    ],
)
def test_a_number_with_one_meaning_is_read(feud, key, typed, meant):
    scenario = fiefdom.load_scenario(feud, parse_overrides([f"{key}={typed}"]))
    assert scenario.model_dump_json() == fiefdom.load_scenario(feud, {key: meant}).model_dump_json()


@pytest.mark.parametrize("text", ["[1,2,3]", "[[1,2], [3,4]]", "[120,90,150]", "[1,2,3,\n4,5,6]"])
def test_bare_commas_still_separate_a_list(text):
    assert parse_document(text, "test").data == json.loads(text)


def test_json_that_a_program_wrote_reads_back_the_same(feud, write):
    scenario = fiefdom.load_scenario(feud, {HOUSING: [60.125, 500, 1000], ATTACK: 1.125})
    assert fiefdom.load_scenario(write("mine.json", scenario.model_dump_json())) == scenario


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("npc:day_seconds=86,400", "86,400 has a comma"),
        ("npc:day_seconds=30.000", "the dot in 30.000"),
        ("mine.py:depth=1.000", "the dot in 1.000"),
    ],
)
def test_a_doubtful_parameter_of_an_agent_is_refused(spec, cause):
    with pytest.raises(fiefdom.InputError, match=cause):
        fiefdom.make_agent(spec)


def test_a_users_agent_is_given_plain_numbers():
    (heat,) = parse_spec("mine.py:heat=1.125").parsed_options().values()
    assert (type(heat), heat) == (float, 1.125)
