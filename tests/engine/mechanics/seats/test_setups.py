"""Uneven starts, goals, and the learner's part in a scenario."""

import gymnasium as gym
import pytest

import fiefdom
from fiefdom import InputError, World

PLAIN = {"starting_cities": {"home": None, "fortress": None}, "goal": None}


def setup(cities=None, **keys):
    plain = fiefdom.load_scenario("drill-economy", PLAIN)
    return fiefdom.load_scenario(plain, {"starting_cities": cities or {}, **keys})


def cities_of(world, seat):
    return [city for city in world.cities() if city.owner == seat]


def test_a_seats_first_entry_sets_up_the_city_that_placement_gives_it():
    keep = {"seat": 1, "levels": {"mine": 3}, "stock": {"gold": 7}, "troops": {"knight": 5}}
    world, plain = World(setup({"keep": keep}), 3, journal=True), World(setup(), 3)
    (city,) = cities_of(world, 1)
    assert city.place == cities_of(plain, 1)[0].place
    assert (city.stock, city.garrison, city.points) == ({"gold": 7}, {"knight": 5}, 2)
    assert city.income == {"gold": 1000 * 1.2**2}
    assert world.view(1).troop_population == 5 * 2
    assert cities_of(world, 0) == cities_of(plain, 0)
    assert any("with 5 knight (+7 gold)" in str(entry) for entry in world.journal)


def test_a_range_gives_each_of_its_amounts_and_no_other():
    scenario = setup({"keep": {"seat": 0, "troops": {"scout": {"min": 2, "max": 4}}}})
    drawn = {World(scenario, seed).view(0).city.garrison["scout"] for seed in range(30)}
    assert drawn == {2, 3, 4}


def test_further_cities_stand_within_reach_of_the_first_until_there_is_no_room():
    def reaches(count):
        world = World(setup({f"c{n}": {"seat": 0, "within": 1} for n in range(count)}), 0)
        x, y = world.view(0).city.place
        places = [city.place for city in cities_of(world, 0)]
        return sorted(max(abs(x - east), abs(y - south)) for east, south in places)

    assert reaches(9) == [0] + [1] * 8
    assert reaches(10) == [0] + [1] * 8 + [2]


def test_the_most_starting_cities_fit_a_journal_and_a_file(tmp_path):
    world = World(setup({f"c{n}": {"seat": n % 2} for n in range(32)}), 0, journal=True)
    world.save(tmp_path / "saved")
    assert len(world.journal) == len(world.cities()) == 32
    assert World.load(tmp_path / "saved").digest() == world.digest()


@pytest.mark.parametrize(
    ("par", "outcome", "ranks"), [(250, 0.6, [2, 1]), (1000, 0, [1, 1]), (3000, -0.5, [1, 2])]
)
def test_a_goals_seat_is_paid_its_lead_over_par_whatever_the_points(par, outcome, ranks):
    goal = {"seat": 1, "score": "income", "par": par}
    world = World(setup({"keep": {"seat": 0, "levels": {"wall": 9}}}, goal=goal), 0)
    world.advance(10**5)
    assert [row.outcome for row in world.standings()] == [-outcome, outcome]
    assert [row.rank for row in world.standings()] == ranks


@pytest.mark.parametrize(
    ("score", "seat", "expected"),
    [("points", 1, 2), ("loot", 0, 2 * 60), ("kills_in_defence", 1, 3), ("captures", 0, 1)],
)
def test_each_score_counts_what_it_names(score, seat, expected):
    cities = {
        "camp": {"seat": 0, "troops": {"knight": 22, "axeman": 3, "lord": 1}},
        "keep": {"seat": 1, "levels": {"wall": 2}, "troops": {"spearman": 99}},
        "barn": {"seat": 1},
        "hut": {"seat": 1},
    }
    goal = {"seat": seat, "score": score, "par": 1}
    world = World(setup(cities, goal=goal, **{"game.combat.base_defence": 0}), 0)
    targets = sorted(cities_of(world, 1), key=lambda city: city.points)
    armies = {"knight": 2}, {"knight": 20, "lord": 1}, {"axeman": 3}
    for target, troops in zip(targets, armies, strict=True):
        home = world.view(0).city.place
        world.order(0, fiefdom.orders.Attack(city=home, target=target.place, troops=troops))
    world.advance(10**5)
    assert world.standings()[seat].outcome == (expected - 1) / (expected + 1)


def test_losing_the_last_city_loses_whatever_the_score():
    camp = {"seat": 0, "troops": {"knight": 9, "lord": 1}}
    world = World(setup({"camp": camp}, goal={"seat": 1, "score": "income", "par": 1}), 0)
    world.step(["attack:rival0:conquest"])
    world.advance(10**5)
    assert [row.outcome for row in world.standings()] == [1, -1]


def test_shaping_pays_a_rise_in_the_goals_score_when_it_happens():
    env = gym.make("fiefdom/DrillEconomy-v0", shaping_gamma=1, overrides={"goal.par": 1000})
    env.reset(seed=0)
    rewards = [env.step(action)[1] for action in ("upgrade:mine", "wait", "wait")]
    assert rewards == pytest.approx([0, 0, 200 / 2200])  # 150 seconds for 200 more an hour


def test_the_learners_seat_and_opponents_are_the_scenarios_unless_given():
    scenario = setup(learner={"seat": 1, "opponents": ["random"]})
    for given, labels in (
        ({}, ["random", "learner"]),
        ({"seat": 0, "opponents": "idle"}, ["learner", "idle"]),
    ):
        env = gym.make("fiefdom/Custom-v0", scenario=scenario, **given).unwrapped
        for seed in (0, 1):
            env.reset(seed=seed)
            assert env.batch.labels() == labels
    result = fiefdom.evaluate("idle", scenario, games=4)
    assert result.against == ("random-v0",)
    assert {row.seat for row in result.rows} == {1}
    assert len({row.seed for row in result.rows}) == 4
    assert result.win_rate_by_seat == (None, result.win_rate)


def test_a_scenario_cannot_name_code_as_an_opponent(tmp_path):
    (tmp_path / "bot.py").write_text("raise SystemExit('it ran')")
    scenario = setup(learner={"opponents": [str(tmp_path / "bot.py")]})
    with pytest.raises(InputError, match=r"learner\.opponents\.0: unknown shipped bot"):
        fiefdom.evaluate("idle", scenario, games=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("starting_cities: {home: {seat: 2}}", "home.seat: seats are 0 to 1, not 2"),
        ("starting_cities: {home: {levels: {mine: 0}}}", "levels.mine: has levels 1 to 10, not 0"),
        ("starting_cities: {home: {levels: {mien: 2}}}", "levels.mien: .*did you mean 'mine'"),
        ("starting_cities: {home: {stock: {wood: 2}}}", "stock.wood: unknown resource"),
        ("starting_cities: {home: {troops: {orc: 2}}}", "troops.orc: unknown unit of kingdom"),
        ("starting_cities: {home: {troops: {lord: -1}}}", "troops.lord: .*or equal to 0"),
        ("starting_cities: {home: {troops: {lord: 99999}}}", "troops: are 1,499,985 people"),
        ("starting_cities: {home: {stock: {gold: {min: 501}}}}", "gold.min: is above max 500"),
        ("goal: {score: gold}", "goal.score: should be 'points', "),
        ("goal: {par: 0}", "goal.par: should be greater than 0"),
        ("learner: {seat: 5}", "learner.seat: seats are 0 to 1, not 5"),
        ("{goal: {seat: 0}, players: 3, placement: {kind: rings}}", "goal: is for games of 2"),
    ],
)
def test_a_wrong_value_is_refused_with_its_file_key_and_cause(text, message, tmp_path):
    keys = text[1:-1] if text.startswith("{") else text
    (tmp_path / "mine.yaml").write_text(f"{{extends: drill-economy, {keys}}}")
    with pytest.raises(fiefdom.ConfigError, match=rf"mine\.yaml, line 1: .*{message}"):
        fiefdom.load_scenario(tmp_path / "mine.yaml")
