"""The features of politics the slow way, from `knowledge.politics`. See `features.py`."""

from fiefdom.engine.game.political_values import Dealings

STRANGER = Dealings(None, None, None, None, None, None, False, 0)


class PoliticalOracle:
    def __init__(self, oracle):
        self.oracle, self.game, self.view = oracle, oracle.game, oracle.view
        self.politics, self.now = oracle.known.politics, oracle.known.second
        self.scenario = oracle.sight.scenario
        self.wonders = {one.place: one.level for one in self.politics.wonders}

    def quantities(self):
        owners = {city.place: city.owner for city in self.oracle.known.allies}
        inviters = self.politics.invitations[: self.scenario.slots.invitations]
        groups = {
            **{f"rival{slot}": self.rival(one) for slot, one in enumerate(self.view.rivals)},
            **{f"hostile{slot}": self.rival(one) for slot, one in enumerate(self.view.hostile)},
            **{
                f"ally{slot}": self.ally(one.place, owners[one.place])
                for slot, one in enumerate(self.view.allies)
            },
            **{
                f"own{slot}": [("wonder", self.wonders[one.place])]
                for slot, one in enumerate(self.view.own)
                if one.place in self.wonders
            },
            **{f"invitation{slot}": self.invitation(one) for slot, one in enumerate(inviters)},
            "home": self.home(),
            "league": self.league() if self.game.alliances else (),
            "wonder": self.wonder() if self.game.wonder else (),
            "market": self.market(),
        }
        for group, quantities in groups.items():
            yield from ((f"{group}.{name}", quantity) for name, quantity in quantities)

    def rival(self, city):
        dealings = self.politics.dealings.get(city.owner, STRANGER)
        if self.game.alliances and city.owner is not None:
            yield from self.standing(city.owner)
            yield "invited", bool(dealings.own_invitation)
            yield "inviting", bool(dealings.their_invitation)
        elif self.scenario.teams:
            yield "at_war_recent", self.gap(dealings.attacked_second)
        if self.game.protection_seconds:
            yield "protection_ends_soon", self.gap(self.politics.protected.get(city.owner))
        if self.game.loyalty:
            yield "loyalty_lost", 100 - self.loyalty(city.place)
        yield from self.city(city.place, dealings)

    def loyalty(self, place):
        if not self.scenario.fog:
            (owner,) = (one.owner for one in self.oracle.known.rivals if one.place == place)
            return self.oracle.world.knowledge(owner).politics.loyalty[place]
        reports = reversed(self.oracle.known.reports)
        seen = (one for one in reports if one.stock_left is not None and one.target == place)
        return next((100 if one.loyalty is None else one.loyalty for one in seen), 100)

    def ally(self, place, owner):
        if self.game.alliances:
            yield "league_points", self.politics.league[owner].points
            yield "leaves_soon", self.gap(self.politics.league[owner].leaves_second)
        yield from self.city(place, self.politics.dealings.get(owner, STRANGER))

    def city(self, place, dealings):
        if self.game.wonder:
            yield "wonder", self.wonders.get(place, 0)
        if self.game.shipments:
            yield "gifts", dealings.received
        if dealings.word:
            yield f"said.{dealings.word.word}", self.gap(dealings.word.second)
        heard = [one.word for one in self.politics.dealings.values() if one.word]
        if about := [one for one in heard if one.about == place]:
            last = max(about, key=lambda one: (one.second, self.game.words.index(one.word)))
            yield f"subject_of.{last.word}", self.gap(last.second)

    def standing(self, player):
        league, dealings = self.politics.league, self.politics.dealings.get(player, STRANGER)
        yield "league_points", league[player].points
        yield "allies", len(league[player].allies)
        yield "allies_points", sum(league[ally].points for ally in league[player].allies)
        yield "at_war_recent", self.gap(dealings.attacked_second)
        yield "parted_recent", self.gap(dealings.parted_second)

    def invitation(self, player):
        yield "present", 1
        yield "lapses_soon", self.gap(self.politics.dealings[player].their_invitation)
        yield from self.standing(player)

    def home(self):
        here, politics = self.view.city.place, self.politics
        if self.game.protection_seconds:
            yield "protection_ends_soon", self.gap(politics.protected.get(self.view.player))
        if self.game.loyalty:
            yield "loyalty_lost", 100 - politics.loyalty[here]
        if shipments := self.game.shipments:
            may = sum(one.home == here for one in politics.shipments) < shipments.at_once
            yield "can_ship", may * politics.merchants[here] * shipments.load

    def league(self):
        league = self.politics.league
        own, points = league[self.view.player], [one.points for one in league if one.cities]
        notices = [league[ally].leaves_second for ally in own.allies]
        yield "players_ahead", sum(other > own.points for other in points)
        yield "leader_points", max(points)
        yield "mean_points", sum(points) / len(points)
        yield "allies", len(own.allies)
        yield "allied_for", self.now - own.allied_second if own.allies else 0
        yield "leaves_soon", self.gap(own.leaves_second)
        yield "ally_leaves_soon", self.gap(min(filter(None, notices), default=None))

    def wonder(self):
        friends = (self.view.player, *self.politics.allies)
        allied = [one for one in self.politics.wonders if one.owner in friends][:1]
        yield (
            "rival",
            max(
                (one.level for one in self.politics.wonders if one.owner not in friends), default=0
            ),
        )
        for one in allied:
            yield "allied", one.level
            yield "own", one.owner == self.view.player
            yield "here", one.place == self.view.city.place

    def market(self):
        for name, price in self.politics.prices.items():
            yield f"price.{name}", price / self.game.market.prices.get(name, 1) - 1

    def gap(self, second):
        return 0 if second is None else self.oracle.gap(second)
