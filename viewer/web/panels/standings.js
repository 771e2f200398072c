// The table of players and teams. In the fog, a rival has only the cities and points in sight,
// unless there is a league table.

const STANDING_HEIGHT = 26;

class Standings {
  list = new LongList(byId("standings"), STANDING_HEIGHT);

  constructor() {
    const rows = game.has_teams
      ? Math.min(10, game.players.length + game.teams.size)
      : Math.min(8, game.players.length);
    byId("standings").style.height = `${rows * STANDING_HEIGHT + 5}px`;
  }

  draw() {
    const { scene, viewer } = store;
    const seats = [...scene.standings, ...this.#rivalsInSight(scene)].sort(this.#order(viewer));
    const rows = game.has_teams ? this.#byTeam(seats, viewer) : seats;
    const waiting = viewer === NONE && seats.filter(isWaiting).length;
    byId("alive").textContent = waiting
      ? `${whole(scene.alive - waiting)} alive, ${whole(waiting)} to join`
      : `${whole(scene.alive)} of ${whole(game.players.length)} alive`;
    this.list.show({ count: rows.length, build: (position) => this.#row(rows[position]) });
  }

  #rivalsInSight({ cities, standings }) {
    const listed = new Set(standings.map(({ player }) => player));
    const hidden = cities.filter(({ owner }) => owner !== NONE && !listed.has(owner));
    return [...Map.groupBy(hidden, ({ owner }) => owner)].map(([player, theirs]) => ({
      player,
      cities: theirs.length,
      points: sum(theirs.map(({ points }) => points)),
      partial: true,
    }));
  }

  /** Each team's totals, and under them its players. */
  #byTeam(seats, viewer) {
    const teams = [...Map.groupBy(seats, ({ player }) => game.players[player].team).values()];
    const totals = teams.map((members) => {
      const total = (name) => sum(members.map((member) => member[name] ?? 0));
      const [{ player, out, partial }] = members;
      const [cities, points, army] = ["cities", "points", "army"].map(total);
      return { player, out, partial, members, cities, points, army };
    });
    return totals.sort(this.#order(viewer)).flatMap((team) => [team, ...team.members]);
  }

  /** The viewer first, then by points. Those who are out follow, the last to fall first. */
  #order(viewer) {
    const ruled = store.step === game.steps && game.forfeiters.length > 0; // points no longer rank
    const fell = ({ player, out }) => (out || ruled ? game.players[player].rank : 0);
    return (a, b) =>
      (b.player === viewer) - (a.player === viewer) ||
      fell(a) - fell(b) ||
      !a.cities - !b.cities ||
      b.points - a.points ||
      a.player - b.player;
  }

  #row(standing) {
    const { player, cities, members, inactive } = standing;
    const cells = this.#figures(standing).map((figure) => el("span", figure));
    if (members) return el(".standing.team", teamWho(player), cells);
    const forfeits = store.step === game.steps && game.forfeiters.includes(player);
    const name = el(
      "button.name",
      {
        data: { key: `player-${player}` },
        title: seatWords(player),
        disabled: store.viewer !== NONE,
        ariaPressed: player === store.focus,
        onclick: () => store.set({ chosen: store.chosen === player ? NONE : player }),
      },
      who(player),
      cities > 0 && this.#politics(player),
      forfeits ? el("small", "forfeits") : Boolean(inactive && cities) && el("small", "inactive"),
    );
    const state = [player === store.focus && ".chosen", !cities && ".out"];
    return el(`.standing${present(state).join("")}`, { data: { seat: player } }, name, cells);
  }

  #politics(seat) {
    const { members, protection, wonders } = store.politics;
    const wonder = wonders.find(({ owner }) => owner === seat);
    return [
      members.has(seat) && flag(members.get(seat)),
      wonder && el("span.wonder", { title: "The level of their wonder" }, `◎${wonder.level}`),
      protection.has(seat) && el("span.shield", { role: "img", ariaLabel: "protected" }),
    ];
  }

  #figures(standing) {
    const { cities, points, army, partial, out } = standing;
    if (!cities) return ["", "", out ? "out" : isWaiting(standing) ? "to join" : "landless"];
    const atLeast = partial && game.has_fog ? "≥" : "";
    const troops = partial || Number.isNaN(army) ? "?" : brief(army);
    return [atLeast + whole(cities), atLeast + brief(points), troops];
  }
}

const isWaiting = ({ joined, out, members }) =>
  members ? members.every(isWaiting) : !joined && !out;
