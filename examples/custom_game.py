"""Load a game of your own, step it as a Gymnasium environment, and see whether it is balanced.

python examples/custom_game.py
fiefdom balance examples/custom_game.yaml --vary game.units.corsair.attack=30,60 --out corsairs
"""

import argparse
from pathlib import Path

import gymnasium as gym

import fiefdom

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", type=int, default=1000, help="for each bot")
args = parser.parse_args()

scenario = fiefdom.load_scenario(Path(__file__).with_suffix(".yaml"))

# The features and the actions follow from the file, and the shipped bots play it as it is.
env = gym.make("fiefdom/Custom-v0", scenario=scenario, opponents="rule")
observation, info = env.reset(seed=0)
print(len(observation), "features, and these actions:", *env.unwrapped.action_names)

# Would stronger corsairs change anything? Both settings are played on the same maps.
vary = {"game.units.corsair.attack": [30, 60]}
report = fiefdom.balance(scenario, games=args.games, vary=vary)
for variant in report.variants:
    print(f"\nWith {variant.label}:", *(finding.text for finding in variant.findings), sep="\n  ")
