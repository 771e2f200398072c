// The table of players. In the fog, a rival has only the cities and points that are in sight.

const STANDING_HEIGHT = 26;

class Standings {
  list = new LongList(byId("standings"), STANDING_HEIGHT);

  constructor() {
    byId("standings").style.height = `${Math.min(8, game.players.length) * STANDING_HEIGHT + 5}px`;
  }

  draw() {
    const { scene, viewer } = store;
    const rows = [...scene.standings, ...this.#glimpses(scene)].sort(this.#order(viewer));
    byId("alive").textContent = `${whole(scene.alive)} of ${whole(game.players.length)} alive`;
    this.list.show({ count: rows.length, build: (position) => this.#row(rows[position]) });
  }

  #glimpses({ cities }) {
    const hidden = cities.filter(({ owner }) => owner !== NONE && !store.view.opens(owner));
    return [...groupBy(hidden, ({ owner }) => owner)].map(([player, theirs]) => ({
      player,
      cities: theirs.length,
      points: sum(theirs.map(({ points }) => points)),
      partial: true,
    }));
  }

  /** The viewer first, then by points. Those who are out follow, the last to fall first. */
  #order(viewer) {
    const fell = ({ player, cities }) => (cities ? 0 : game.players[player].rank);
    return (a, b) =>
      (b.player === viewer) - (a.player === viewer) ||
      fell(a) - fell(b) ||
      b.points - a.points ||
      a.player - b.player;
  }

  #row({ player, cities, points, army, partial }) {
    const atLeast = partial && game.sight !== null ? "≥" : "";
    const figures = cities
      ? [atLeast + whole(cities), atLeast + brief(points), partial ? "?" : brief(army)]
      : ["", "", "out"];
    const name = el(
      "button.name",
      {
        data: { key: `player-${player}` },
        disabled: store.viewer !== NONE,
        ariaPressed: player === store.focus,
        onclick: () => store.set({ chosen: store.chosen === player ? NONE : player }),
      },
      who(player),
    );
    const cells = figures.map((figure) => el("span", figure));
    const state = [player === store.focus && ".chosen", !cities && ".out"];
    return el(`.standing${present(state).join("")}`, { data: { seat: player } }, name, cells);
  }
}
