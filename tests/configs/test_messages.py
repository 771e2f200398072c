"""A wrong configuration names the file, the line, the key and the cause."""

import pytest

import fiefdom

# What to replace in the game's file, with what, the key at fault and the end of the message.
SLIPS = [
    ("march_speed", "march_sped", "march_sped", "did you mean 'march_speed'?"),
    ("attack: 10", "atack: 10", "units.soldier.atack", "did you mean 'attack'?"),
    ("[soldier,", "[solder,", "buildings.keep.recruitment.0", "did you mean 'soldier'?"),
    ("lord: 1}", "lrod: 1}", "armies.everyone.share.lrod", "did you mean 'lord'?"),
    ("{gold: 20}", "{golf: 20}", "units.soldier.cost.golf", "did you mean 'gold'?"),
    ("{keep: 1}", "{kep: 1}", "units.lord.requires.kep", "did you mean 'keep'?"),
    ("{foot: 5}", "{horse: 5}", "units.soldier.defence.horse", "choose from foot"),
    ("{keep: 1}", "{keep: 4}", "units.lord.requires.keep", "is above its max_level 3"),
    ("{gold: 20}", "{gold: -20}", "units.soldier.cost.gold", "or equal to 0, not -20"),
    ("  cost: {gold: 100}", "  cost: {gold: -1}", "buildings.keep.cost.gold", "0, not -1"),
    ("{gold: 20}", "{gold: true}", "units.soldier.cost.gold", "expected a number, not true"),
    ("{gold: 20}", "{gold: 2.5}", "units.soldier.cost.gold", "fractional part, not 2.5"),
    ("attack: 10", "attack: 1e999", "units.soldier.attack", "not inf"),
    ("attack: 10", "attack: ", "units.soldier.attack", "has no value; it should be a valid number"),
    ("{gold: 20}", "{gold:20}", "units.soldier.cost.gold:20", "put a space after the colon"),
    ("folk: {}", "folk:", "nations.folk", "which is {} for an entry with no settings"),
    ("type: foot", "type: FOOT", "units.soldier.type", "did you mean 'foot'?"),
    ("[10, 25, 70]", "[10, 25]", "buildings.keep.seconds", "lists 2 levels; max_level is 3"),
    ("start_level: 1", "start_level: 4", "buildings.keep.start_level", "above max_level 3"),
    ("role: attacker, ", "", "units.soldier.role", "this key is required"),
    ("s: [gold]", "s: [gold, gold]", "resources.1", "'gold' is listed twice"),
    ("s: [gold]", "s: []", "resources", "needs at least one entry"),
    ("folk: {}", "fo.lk: {}", "nations.fo.lk", "none of . : , ="),
    ("folk: {}", "folk: 3", "nations.folk", "should be a mapping of keys to values, not 3"),
]


@pytest.mark.parametrize(("old", "new", "key", "cause"), SLIPS)
def test_a_slip_in_a_game_is_placed_and_explained(feud, write, refusal, old, new, key, cause):
    text = feud.with_name("hamlet.yaml").read_text()
    line = text[: text.index(old)].count("\n") + 1
    game = write("hamlet.yaml", text.replace(old, new, 1))
    message = refusal(feud)
    assert message.startswith(f"{game}, line {line}: {key}: ")
    assert message.endswith(cause)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("players: 3\nplayers: 4", "line 3: duplicate key 'players', first given on line 2"),
        ("ending: {steps: 1, steps: 2}", "line 2: duplicate key 'steps'"),
        ("player: 3", "line 2: player: unknown key 'player'; did you mean 'players'?"),
        ("game: compcat", "line 2: game: unknown game 'compcat'; did you mean 'compact'?"),
        ("game: [a]", "line 2: game: expected the name or path of a game"),
        ("nations: [folk, flok]", "line 2: nations.1: unknown nation 'flok'; did you mean 'folk'?"),
        ("nations: [folk]", "line 2: nations: lists 1 seats for 2 players"),
        ("ending: {players_out: 2}", "line 2: ending.players_out: must be under players (2)"),
        ("cities_per_step: 0", "line 2: cities_per_step: expected a count from 1 to 1000 or 'all'"),
        ("slots:\n\trivals: 1", "line 3: not valid YAML: the line is indented with a tab"),
        ("game:\n  units:\n    lord:\n      carry: -1", "line 5: game.units.lord.carry: should be"),
        ("game: {units: {lrod: {carry: 1}}}", "line 2: game.units.lrod.type: this key is required"
         " ('lrod' is a new entry; did you mean 'lord'?)"),
        ("game: {armies: {everone: null}}", "line 2: game.armies.everone: has no value, and is no"
         " entry to remove; give it one, which is {} for an entry with no settings, or did you mean"
         " 'everyone'?"),
        ("game:\n  armies:\n    everyone:\n      # raid: true", "line 4: game.armies.everyone: has"
         " nothing after it; write null to remove it"),
        ("game: {terrain: {sand: {\n symbol: s,\n colour: #88aa44\n}}}", "line 4:"
         " game.terrain.sand.colour: # starts a comment"),
        ("name: 2024", "line 2: name: should be text; put in quotes"),
        ("march_speed: 2", "line 2: march_speed: is a key of the game"),
        ("description: Note: slow", "line 2: not valid YAML: this line is indented too far, the key"
         " above lacks its ': ', or a text that holds ': ' needs quotes"),
        ("teams: [1, 1\nplayers: 2", "line 3: not valid YAML: while parsing a flow sequence from"
         " line 2"),
    ],
)  # fmt: skip
def test_a_slip_in_a_scenario_blames_the_file_that_made_it(write, refusal, text, fault):
    path = write("mine.yaml", f"extends: feud.yaml\n{text}\n")
    assert refusal(path).startswith(f"{path}, {fault}")


def test_a_slip_in_an_override_blames_the_override(feud, refusal):
    assert refusal(feud, {"game.units.lord.atack": 1}) == (
        "override: game.units.lord.atack: unknown key 'atack'; did you mean 'attack'?"
    )


def test_a_key_that_nothing_gives_is_the_files_fault(feud, write, refusal):
    write(feud.name, feud.read_text().replace("players: 2\n", ""))
    assert refusal(feud, {"map_size": 9}) == f"{feud}: players: this key is required"


def test_a_circle_of_extends_is_spelled_out(write, refusal):
    first, second = write("a.yaml", "extends: b.yaml"), write("b.yaml", "extends: a.yaml")
    assert refusal(first) == (
        f"{second.resolve()}: extends: the files extend each other in a circle: "
        "a.yaml -> b.yaml -> a.yaml"
    )


@pytest.mark.parametrize(
    ("overrides", "size"),
    [
        ({"players": 10, "placement.cities_per_block": 1}, 25),  # 5 x 5 blocks of 5
        ({"placement": {"kind": "mirrored", "min_distance": 20, "max_distance": 30}}, 23),
    ],
)
def test_a_world_too_small_is_told_the_size_that_would_do(feud, refusal, overrides, size):
    message = refusal(feud, overrides)
    assert message.startswith(f"{feud}, line 3: map_size: too small")
    assert message.endswith(f"use {size} or more")
    refusal(feud, overrides | {"map_size": size - 1})
    fiefdom.World(feud, 0, overrides=overrides | {"map_size": size})


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("buildings.keep.command", False, "has no building with 'command: true'"),
        ("buildings.keep.min_level", 0, "needs construction"),
        ("buildings.keep.housing", None, "needs housing"),
        ("buildings.keep.production.gold", 0, "needs production of gold"),
        ("buildings.keep.storage.gold", 149, "so the city could get stuck"),
        ("buildings.keep.exchange", 1, "keep it under 1"),
        ("buildings.keep.training_speed", 0, "is a speed"),
        ("founding.stock.gold", 330, "founding would pay for itself"),
        ("units.lord.role", "scout", "scouts need the type 'foot' to themselves"),
        ("units.lord", None, "unknown role or unit 'lord'"),
        ("events.camp", {"chance": 1, "guards": {"lord": {"count": 1}}, "regrow_seconds": 9},
         "shorter than one step"),
    ],
)  # fmt: skip
def test_a_game_that_cannot_work_is_refused(feud, refusal, key, value, cause):
    assert cause in refusal(feud, {f"game.{key}": value})


def test_settings_made_or_changed_in_python_raise_no_error_of_a_library(feud):
    with pytest.raises(fiefdom.ConfigError, match="Scenario: game: this key is required"):
        fiefdom.Scenario(players=2)
    with pytest.raises(fiefdom.ConfigError, match="players cannot be changed"):
        fiefdom.load_scenario(feud).players = 3


def test_what_is_no_scenario_is_said_to_be_none(feud, write, refusal):
    assert "this is a game, and a scenario is needed" in refusal(feud.with_name("hamlet.yaml"))
    assert "no such scenario file" in refusal(feud.with_name("lost.yaml"))
    assert "no such scenario file" in refusal(feud.parent)
    assert "did you mean 'duel'?" in refusal("dual")
    assert "expected lines of 'key: value'" in refusal(write("empty.yaml", ""))
    assert "this is a preset" in refusal(write("wide.yaml", "ent_coef: 0.01"))
    assert "save it as UTF-8" in refusal(write("latin.yaml", "name: café".encode("latin-1")))
