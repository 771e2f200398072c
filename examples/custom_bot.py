"""A bot for `duel` in plain Python. It grows its income, raises an army and takes a city.

python examples/custom_bot.py
fiefdom evaluate examples/custom_bot.py:army=60 --against rule --games 20
"""

import argparse
from collections.abc import Iterator

import fiefdom


class Warlord:
    """Each turn it lists what it would like to do, best first, and does the first that is legal."""

    def __init__(self, army: int = 40) -> None:
        self.army = army  # the axemen that it gathers before it marches

    def act_view(self, view: fiefdom.View) -> str:
        return next((wish for wish in self.wishes(view) if wish in view.legal_actions), "wait")

    def wishes(self, view: fiefdom.View) -> Iterator[str]:
        city = view.city  # the one whose turn it is
        ready = city.garrison.get("axeman", 0) >= self.army
        if ready:
            yield "attack:rival0:conquest"  # aims at view.rivals[0], and is legal only with a lord
        if not city.build_queue:
            yield from self.buildings(view)
        if not city.training_queue:
            yield "train:lord:1" if ready else "train:axeman:half"

    def buildings(self, view: fiefdom.View) -> Iterator[str]:
        city = view.city
        if city.housing - city.population < 20:
            yield "upgrade:farm"
        if city.stock["gold"] > 0.8 * city.storage["gold"]:
            yield "upgrade:vault"
        for building, level in {"mine": 7, "barracks": 2, "hall": 5}.items():
            if city.levels[building] < level:
                yield f"upgrade:{building}"


if __name__ == "__main__":  # a command that names this file imports it
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    games = parser.parse_args().games

    for opponent in ("random", "rule"):
        result = fiefdom.evaluate(Warlord, "duel", against=opponent, games=games)
        print(f"Warlord won {result.wins} of {result.games} games against {opponent}")

    print("\nHow one game ended:")
    print(*fiefdom.match([Warlord, "random"], "duel", seed=1).journal[-6:], sep="\n")
