from pathlib import Path

import pytest

import fiefdom


@pytest.fixture(scope="session")
def brawl_file():
    return Path(__file__).with_name("brawl.yaml")


@pytest.fixture(scope="session")
def brawl(brawl_file):
    """Three seats, with numbers that belong to these tests."""
    return fiefdom.load_scenario(brawl_file)


@pytest.fixture(scope="session")
def conquer(brawl):
    """A policy that takes the cities of seats that only wait."""
    world = fiefdom.World(brawl, seed=0)
    names, features = world.action_names, world.feature_names

    def policy(observation, mask):
        def lacks(unit):
            places = ("garrison", "training")
            return not any(observation[features.index(f"city.{at}.{unit}")] for at in places)

        wanted = [f"train:{unit}:1" for unit in ("soldier", "lord") if lacks(unit)]
        wanted += ["attack:rival0:conquest", "wait"]
        return next(index for index in map(names.index, wanted) if mask[index])

    return policy
