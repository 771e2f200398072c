"""How many troops a city can come to house, for the bots that plan ahead."""

from fiefdom.configs.schema.game import Game


def troop_room(game: Game, nation: str, least_share: float) -> float:
    """What a full-grown city has left for troops, but at least this share of its housing."""
    buildings = game.buildings_of(nation).values()
    housing = sum(one.at(one.max_level).housing for one in buildings)
    levels = [one.at(level + 1) for one in buildings for level in range(one.max_level)]
    return max(least_share * housing, housing - sum(level.population for level in levels))
