"""Play one eight-seat game through PettingZoo's Parallel API: six random agents, and two bots.

python examples/pettingzoo_loop.py --seed 1
"""

import argparse

import fiefdom

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--steps", type=int, default=900, help="the most that the game lasts")
args = parser.parse_args()

env = fiefdom.parallel_env(
    "skirmish",
    bots={"player_6": "rule", "player_7": "rule"},  # the other seats are yours
    overrides={"ending.steps": args.steps},
)
observations, infos = env.reset(seed=args.seed)
for number, agent in enumerate(env.agents):
    env.action_space(agent).seed(args.seed + number)

step = 0
while env.agents:  # an agent leaves the list when it is out, or when the game ends
    actions = {
        agent: env.action_space(agent).sample(infos[agent]["action_mask"])  # your policy goes here
        for agent in env.agents
    }
    observations, rewards, terminations, truncations, infos = env.step(actions)
    step += 1
    for agent in actions:
        if terminations[agent]:
            print(f"step {step}: {agent} finishes with outcome {infos[agent]['outcome']:+.2f}")
env.close()
