// The fog: a view narrowed to what docs/rules.md says that one player knows, and to the past.

/** A path would betray the land that it crosses, so all of that has to be in sight. */
const pathOver = (land, path) => (path?.every(({ tile }) => land?.at(tile)) ? path : null);

/** What the league table tells everyone of a player. */
function leagueEntry({ player, cities, points, joined, out }) {
  return { player, cities, points, joined, out: joined && out, army: NaN };
}

class PlayerView extends WorldView {
  #land;
  #sightChanged = changeDetector();

  constructor(tables, player) {
    super(tables);
    this.player = player;
    this.politics = new KnownPolitics(this);
  }

  horizon(step) {
    return step;
  }

  opens(seat) {
    return seat === this.player;
  }

  seesInside(seat) {
    return !game.fog || this.opens(seat);
  }

  isAlly(seat, step) {
    return !game.fog || this.politics.areAllied(seat, this.player, step);
  }

  scene(step) {
    const all = super.scene(step);
    const { cities, armies, land: whole, alive } = all;
    const isAlly = (seat) => this.isAlly(seat, step);
    const standings = all.standings
      .filter((row) => isAlly(row.player) || game.has_alliances)
      .map((row) => (isAlly(row.player) ? row : leagueEntry(row)))
      .map((row) => (this.opens(row.player) ? row : { ...row, income: NaN, inactive: false }));
    if (!game.fog) return { ...all, standings };
    const lookouts = cities.filter((city) => isAlly(city.owner)).map((city) => city.tile);
    const land = whole && this.#seenLand(step, whole, lookouts);
    const sees = (tile) => (land ? land.at(tile) : lookouts.some((own) => game.inRange(own, tile)));
    const { wonders } = this._tables;
    const afar = [this.#nearestRival(step), ...wonders.holding(step).map((at) => wonders.tile[at])];
    return {
      cities: cities.filter(({ tile }) => afar.includes(tile) || sees(tile)),
      armies: armies
        .filter((army) => this.opens(army.owner))
        .map((army) => ({ ...army, path: pathOver(land, army.path) })),
      incoming: armies
        .filter((army) => isAlly(army.warned))
        .map(({ home, target, arrival }) => ({ home, target, arrival })),
      lookouts,
      land,
      standings,
      alive,
    };
  }

  pathOf(route, step) {
    const path = super.pathOf(route, step);
    return path && pathOver(this.scene(step).land, path);
  }

  /** The same object for as long as nothing changes, so that it is drawn only once. */
  #seenLand(step, whole, lookouts) {
    if (!this.#sightChanged(whole, lookouts.join())) return this.#land;
    const { shadows } = this._tables;
    const ground = new Uint8Array(whole.ground.length).fill(UNSEEN);
    for (const lookout of lookouts) {
      const hidden = new Set(shadows.about(lookout, step).map((row) => row.hidden));
      for (const tile of game.around(lookout, game.sight ?? game.map_size)) {
        const seen = whole.at(tile) && game.inRange(lookout, tile) && !hidden.has(tile);
        if (seen) ground[tile] = whole.ground[tile];
      }
    }
    return (this.#land = new Land(ground));
  }

  /** A player is not told how old the land is. */
  growth() {
    return new Map();
  }

  #nearestRival(step) {
    const { nearest } = this._tables;
    const row = nearest.holding(step).find((at) => nearest.player[at] === this.player);
    return row === undefined ? NONE : nearest.tile[row];
  }

  /** Without those that newer ones pushed out within their own step, before they could be read. */
  allReports() {
    const { reports } = this._tables;
    const { player, step } = reports;
    const own = reports.where((at) => player[at] === this.player);
    return own.filter((at, number) => step[own[number + game.report_cap]] !== step[at]);
  }

  reports(step) {
    return this.reportsBy(step, NONE).subarray(-game.report_cap);
  }

  allOrders() {
    return super.allOrders(this.player);
  }

  /** An attack on a hostile city that is out of sight does not tell whose it is. */
  order(index) {
    const order = super.order(index);
    const hostile = game.hostile_slots > 0 && order.kind === game.kinds.attack_sent;
    const blind = hostile && !this.city(order.other_tile, order.step);
    return blind ? { ...order, other_player: NONE } : order;
  }

  /** The number of living players is public, so they know when somebody fell, but not who. */
  milestones() {
    return super.milestones().flatMap((row) => {
      if (this.opens(row.player)) return [row];
      const { step, second, kind } = row;
      const player = game.has_alliances ? row.player : NONE; // the league table tells
      return kind === game.kinds.eliminated ? [{ step, second, kind, player, tile: NONE }] : [];
    });
  }
}
