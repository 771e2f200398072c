"""A page for each built-in scenario, with a picture of a game in progress."""

from importlib.resources import files
from itertools import groupby

import gymnasium as gym
from PIL import Image

import fiefdom
from fiefdom.cli.files import political_rules

from .commands import built_in
from .markdown import code, fenced, listing, paragraphs, table

FIRST = ("duel", "skirmish")  # the standard tasks


def _names():
    names = [name.removesuffix("-v0") for name in built_in()["scenarios"]]
    return sorted(names, key=lambda name: (name not in FIRST, name.startswith("drill"), name))


def _amounts(by_name):
    return ", ".join(f"{amount:,.10g} {name}" for name, amount in by_name.items())


def _facts(scenario, env):
    game, goal, size = scenario.game, scenario.goal, scenario.map_size
    facts = {
        "Players": f"{scenario.players:,}"
        + (f", in {len(scenario.teams)} teams" if scenario.teams else ""),
        "Map": f"{size} by {size} {scenario.map.tiles} tiles",
        "Length": f"up to {scenario.ending.steps:,} steps of {scenario.step_seconds:,} seconds",
        "Goal": goal and f"{code(goal.score)} above {goal.par:,g}",
        "Resources": ", ".join(game.resources),
        "Nations": ", ".join(game.nations),
        "[Variants](../guides/generalisation.md)": scenario.variants
        and f"{scenario.variants.count} of the game, at spread {scenario.variants.spread}",
        "Sight": f"{game.sight:g} tiles" if game.sight else "the whole map",
        "[Politics](../guides/politics.md)": ", ".join(political_rules(game)),
        "Observation": code(f"Box({len(env.feature_names)},)"),
        "Actions": code(f"Discrete({len(env.action_names)})"),
        "Default opponents": listing(scenario.learner.opponents),
    }
    return table(("Property", "Value"), [row for row in facts.items() if row[1]])


def _game(game):
    prizes = {game.wonder.building: "the win, at its last level"} if game.wonder else {}
    yield "## Units"
    yield table(
        ("Unit", "Role", "Type", "Cost", "Attack", "Defence", "Tiles an hour"),
        [
            (
                code(k),
                v.role,
                v.type,
                _amounts(v.cost),
                f"{v.attack:g}",
                _amounts(v.defence),
                f"{v.speed:g}",
            )
            for k, v in game.units.items()
        ],
    )
    yield "## Buildings"
    yield table(
        ("Building", "Provides", "Levels", "First level's cost"),
        [
            (code(k), prizes.get(k, ", ".join(v.roles)), v.max_level, _amounts(v.at(1).cost))
            for k, v in game.buildings.items()
        ],
    )
    if game.technologies:
        yield "## Technologies"
        yield table(
            ("Technology", "Needs levels", "After", "Gives"),
            [
                (code(k), _amounts(v.requires), listing(v.after), _gains(v))
                for k, v in game.technologies.items()
            ],
        )


def _gains(technology):
    boosts = [
        f"{bonus:+.0%} {what} ({', '.join(name for name in bonuses if bonuses[name] == bonus)})"
        for what, bonuses in technology.boosts
        for bonus in sorted(set(bonuses.values()))
    ]
    return ", ".join([*technology.unlocks.units, *technology.unlocks.buildings, *boosts])


def _spaces(env):
    yield "## Features"
    yield "[Observations](../environments.md#observations) explains their scales."
    yield table(
        ("Group", "Slots", "Features of the first slot"),
        [
            (code(name), group.slots, listing(env.feature_names[group.slice][: group.width]))
            for name, group in env.feature_groups.items()
        ],
    )
    yield "## Actions"
    by_verb = groupby(enumerate(env.action_names), lambda pair: pair[1].partition(":")[0])
    runs = [list(pairs) for _, pairs in by_verb]
    yield table(
        ("From index", "Actions"), [(run[0][0], listing(name for _, name in run)) for run in runs]
    )


def _page(name, folder):
    scenario = fiefdom.load_scenario(name)
    steps = min(scenario.ending.steps // 3, 40_000 // scenario.players + 100)
    bots = dict.fromkeys(range(1, scenario.players), scenario.learner.opponents[0])
    env = fiefdom.parallel_env(name, bots, render_mode="rgb_array")
    env.reset(seed=0)
    env.hand_over(0, "rule")
    while env.agents and env.world.second < steps * scenario.step_seconds:
        env.step(dict.fromkeys(env.agents, "wait"))
    Image.fromarray(env.render()).save(folder / f"{name}.png")

    (gym_id,) = (k for k, v in gym.registry.items() if v.kwargs.get("scenario") == scenario.name)
    source = files("fiefdom.configs") / "scenarios" / f"{scenario.name}.yaml"
    yield from (f"# {name}", scenario.description, f"![A game of {name}]({name}.png)")
    yield "`rule` against the default opponents, from seed 0, shown with no fog of war."
    yield fenced(f'import fiefdom\nimport gymnasium as gym\n\nenv = gym.make("{gym_id}")', "python")
    yield _facts(scenario, env)
    yield from _game(scenario.game)
    yield from _spaces(env)
    yield from ("## Definition", fenced(source.read_text("utf-8"), "yaml"))


def write_pages(folder):
    for name in _names():
        (folder / f"{name}.myst").write_text(paragraphs(_page(name, folder)), "utf-8")


def overview():
    loaded = {name: fiefdom.load_scenario(name) for name in _names()}
    rows = [
        (f"[{name}](../generated/{name}.myst)", f"{scenario.players:,}", scenario.description)
        for name, scenario in loaded.items()
    ]
    pages = "\n".join(f"../generated/{name}" for name in loaded)
    return paragraphs(
        [table(("Scenario", "Players", "Task"), rows), fenced(f":hidden:\n\n{pages}", "{toctree}")]
    )
