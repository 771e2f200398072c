"""Train sb3-contrib's stock MaskablePPO, and evaluate the zip that it saves.

python examples/maskable_ppo.py --steps 1000000
"""

import argparse

from sb3_contrib import MaskablePPO

import fiefdom


def stock_ppo(scenario: str, opponent: str, seed: int, envs: int = 256) -> MaskablePPO:
    # The games cost little, so gradient steps set the pace: take few, on large batches.
    return MaskablePPO(
        "MlpPolicy",
        fiefdom.sb3_vec_env(scenario, envs, opponent),
        gamma=0.997,  # for another, give the environment that shaping_gamma, except in a -v1 task
        gae_lambda=0.98,  # upgrades and marches pay off far later
        n_steps=128,
        batch_size=4 * envs,
        n_epochs=2,
        learning_rate=3e-4,  # at 1e-3, duel-v1's nearly constant rule features stall it
        ent_coef=0.003,
        seed=seed,
        verbose=1,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="duel")
    parser.add_argument("--opponent", default="random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--envs", type=int, default=256, help="games that are played at once")
    parser.add_argument("--games", type=int, default=200, help="in the evaluation")
    parser.add_argument("--out", default="maskable_ppo.zip")
    args = parser.parse_args()

    model = stock_ppo(args.scenario, args.opponent, args.seed, args.envs)
    model.learn(args.steps, log_interval=10)
    model.save(args.out)

    # The zip's path is an agent spec, for any function or command.
    result = fiefdom.evaluate(args.out, args.scenario, against=args.opponent, games=args.games)
    print(f"{args.out} won {result.wins} of {result.games} games against {args.opponent}")
