"""Files however they were saved, `extends`, overrides and the digest."""

import json
import unicodedata

import pytest

import fiefdom
from fiefdom import load_game, load_scenario
from fiefdom.configs.catalogue import shipped
from fiefdom.configs.loader import kind_of_file
from fiefdom.configs.parsing.documents import parse_document, parse_overrides

SAVED_AS = {
    "a BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "a BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "no last newline": str.rstrip,
    "trailing blanks": lambda text: text.replace("\n", "  \n\n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n\t\n"),
    "tabs before values and comments": lambda text: text.replace(": ", ":\t").replace(
        "\n", "\t# note\n\t# note\n"
    ),
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "JSON with tabs": lambda text: json.dumps(parse_document(text, "test").data, indent="\t"),
    "an empty description": lambda text: f"description:\n{text}",
    "one name decomposed": lambda text: text.replace("é", unicodedata.normalize("NFD", "é"), 1),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_loads_like_a_clean_one_however_it_was_saved(feud, write, form):
    text = feud.with_name("hamlet.yaml").read_text().replace("soldier", "épéiste")
    clean = load_game(write("château.yaml", text))
    assert "épéiste" in clean.units
    assert load_game(write("château.yaml", SAVED_AS[form](text))) == clean


def test_accented_names_reach_overrides_and_actions(feud, write):
    write("hamlet.yaml", feud.with_name("hamlet.yaml").read_text().replace("soldier", "épéiste"))
    key = unicodedata.normalize("NFD", "game.units.épéiste.attack")
    world = fiefdom.World(feud, 0, overrides={key: 7})
    assert world.scenario.game.units["épéiste"].attack == 7
    assert "train:épéiste:max" in world.action_names


@pytest.mark.parametrize(
    ("text", "value"),
    [("010", 10), ("1_000", 1000), ("1e3", 1e3), (".5", 0.5), ("no", "no"), ("1:30", "1:30")],
)
def test_plain_values_are_read_as_people_mean_them(text, value):
    assert parse_document(text, "test").data == value


def test_a_text_keeps_its_tabs():
    assert parse_document('[a\tb,\t"c\td"]\t', "test").data == ["a\tb", "c\td"]


def test_a_path_may_start_at_the_home_folder(feud, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(feud.parent))
    assert load_scenario("~/feud.yaml") == load_scenario(feud)


def test_a_tag_builds_no_object():
    assert parse_document("!!python/object/apply:builtins.len [ab]", "test").data == ["ab"]


def test_own_keys_win_over_merged_ones_and_earlier_over_later():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}"
    assert parse_document(text, "test").data["c"] == {"x": 3, "y": 1, "z": 2}


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped("scenario"))
def test_a_shipped_scenario_loads_under_its_name_and_from_its_own_dump(name):
    scenario = load_scenario(name.removesuffix("-v0"))
    assert scenario.name == name
    assert load_scenario(scenario.model_dump(mode="json")) == scenario
    assert load_scenario(scenario.model_dump(mode="json")).digest == scenario.digest


def test_changing_what_was_read_does_not_change_the_next_reading_of_the_same_text():
    parse_document("a: [1]", "test").data["a"].append(2)
    assert parse_document("a: [1]", "test").data == {"a": [1]}


def test_extends_merges_mappings_replaces_lists_and_removes_nulls(write):
    text = """
    extends: ../hamlet.yaml
    buildings: {keep: {recruitment: [soldier]}}
    units: {soldier: {attack: 99}, lord: null}
    armies: {everyone: {share: {lord: null}}}
    """
    game = load_game(write("mods/fierce.yaml", text))
    assert game.name == "fierce"
    assert list(game.units) == game.buildings["keep"].recruitment == ["soldier"]
    assert (game.units["soldier"].attack, game.units["soldier"].cost) == (99, {"gold": 20})


def test_each_path_starts_at_the_file_that_gives_it(feud, write):
    write("mods/base.yaml", "extends: ../feud.yaml\nplayers: 3\ngame: {march_speed: 2}")
    scenario = load_scenario(write("top.yaml", "extends: mods/base.yaml\nplayers: 4"))
    assert (scenario.name, scenario.game.name) == ("top", "hamlet")
    assert (scenario.players, scenario.game.march_speed, scenario.map_size) == (4, 2, 15)


def test_naming_a_game_replaces_the_old_one_whole(feud):
    path = feud.with_name("hamlet.yaml")
    for game in (str(path), path, load_game(path), {"extends": path}):
        assert load_scenario("skirmish", {"game": game}).game == load_game(path)


def test_overrides_apply_in_order_and_leave_the_original_alone(feud):
    original = load_scenario(feud)
    words = ["players=5", "ending.steps=1", "ending={steps: 2, points: 9}", " ending.steps = null"]
    changed = load_scenario(original, parse_overrides(words))
    assert (changed.players, changed.ending.steps, changed.ending.points) == (5, None, 9)
    assert original == load_scenario(feud)


@pytest.mark.parametrize("word", ["players", "=3", "players=[3", "ending.steps="])
def test_a_malformed_set_is_refused(word):
    with pytest.raises(fiefdom.ConfigError, match="--set"):
        parse_overrides([word])


def test_levels_compound_from_level_one_or_come_from_a_table(feud):
    keep = load_scenario(feud).game.buildings["keep"]
    levels = [keep.at(level) for level in range(4)]
    assert [level.cost["gold"] for level in levels] == [0, 100, 150, 225]
    assert [level.population for level in levels] == [0, 2, 3, 5]  # 4.5 rounds up
    assert [level.seconds for level in levels] == [0, 10, 25, 70]


def test_the_digest_follows_the_rules_and_not_the_labels(feud):
    same = [
        {},
        {"name": "other", "description": "other"},
        {"game": {"name": "other", "nations": {"folk": {"description": "other"}}}},
        {"cities_per_step": 1, "game.combat.loss_exponent": 1, "placement.min_distance": 6},
        {"game.units.soldier.attack": 10.0, "game.buildings.keep.training_speed": 1},
    ]
    different = [{}, {"players": 3}, {"game.units.lord.carry": 1}, {"game.caps.reports": 1}]
    assert len({load_scenario(feud, changes).digest for changes in same}) == 1
    assert len({load_scenario(feud, changes).digest for changes in different}) == len(different)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("extends: hamlet.yaml", "game"),
        ("extends: compact", "game"),
        ("extends: lost.yaml\nunits: {}", "game"),
        ("extends: feud.yaml", "scenario"),
        ("extends: duel\nnations: [a, b]", "scenario"),
        ("players: 2", "scenario"),
        ("extends: duel", "scenario"),
        ("extends: duel\ngamma: 0.9", "preset"),
        ("gama: 0.9", "preset"),
        ("extends: champion", "preset"),
    ],
)
def test_a_file_is_known_for_a_game_a_scenario_or_a_preset(write, text, kind):
    assert kind_of_file(write("mine.yaml", text)) == kind


def test_only_the_shipped_rules_go_by_a_shipped_name():
    assert load_scenario("duel", {"map_size": 17}).name == "duel-v0 (modified)"
    assert load_scenario(load_scenario("duel"), {"map_size": 17}).name == "duel-v0 (modified)"
    assert load_scenario("duel", {"name": "mine", "map_size": 17}).name == "mine"
    assert load_scenario("duel", {"description": "The same rules."}).name == "duel-v0"


def test_a_key_that_is_given_at_its_default_leaves_the_digest_alone(feud):
    defaults = {"cities_per_step": 1, "slots.site_radius": 4, "game.caps.build_queue": 2}
    assert load_scenario(feud, defaults).digest == load_scenario(feud).digest
