// Politics, as a view shows it. `view.politics` is all of it, or else what one player knows.

/** Alliances, protection, wonders and prices are public, so the fog leaves those alone. */
class Politics {
  constructor(view) {
    this._view = view;
    this._tables = view._tables;
    for (const name of ["at", "shipments", "allAffairs", "memberships", "wonderHistory"]) {
      this[name] = remembered(this[name].bind(this));
    }
  }

  /** `members` and `protection` go by seat, `alliances` by number, and the other maps by tile. */
  at(step) {
    const now = (name) => this._tables[name].rows(this._tables[name].holding(step));
    const members = now("memberships");
    const wonders = now("wonders").sort((a, b) => b.level - a.level);
    const shielded = now("protection").filter((row) => row.protected_second > game.seconds[step]);
    const shaken = now("loyalty").filter(({ loyalty }) => loyalty < game.full_loyalty);
    return {
      members: new Map(members.map((row) => [row.player, row])),
      alliances: Map.groupBy(members, ({ alliance }) => alliance),
      protection: new Map(shielded.map((row) => [row.player, row.protected_second])),
      wonders,
      levels: new Map(wonders.map(({ tile, level }) => [tile, level])),
      loyalty: new Map(
        shaken
          .filter(({ tile }) => this._view.seesInside(this.#ownerOf(tile, step)))
          .map(({ tile, loyalty }) => [tile, loyalty]),
      ),
    };
  }

  #ownerOf(tile, step) {
    return this._tables.cities.about(tile, step)[0]?.owner ?? NONE;
  }

  /** Whether two seats are one, or allies or teammates at `step`. */
  areAllied(seat, other, step) {
    if (seat === NONE || other === NONE) return false;
    if (game.players[seat].team === game.players[other].team) return true;
    if (!game.has_alliances) return false;
    const { members } = this.at(step);
    return members.has(seat) && members.get(seat).alliance === members.get(other)?.alliance;
  }

  /** The others in a seat's alliance. This is asked of many steps, so it remembers none. */
  alliesOf(seat, step) {
    const now = this.memberships().filter((row) => row.step <= step && step < row.until);
    const own = now.find(({ player }) => player === seat)?.alliance;
    return now
      .filter((row) => row.alliance === own && row.player !== seat)
      .map((row) => row.player);
  }

  /** Merchants serve whoever owns their home. */
  shipments(step) {
    const { shipments } = this._tables;
    return shipments
      .rows(shipments.holding(step))
      .map((row) => ({ ...row, owner: this.#ownerOf(row.home, step) }))
      .filter(({ owner }) => owner !== NONE && this._view.opens(owner))
      .map(({ route, departure_second: departure, arrival_second: arrival, ...rest }) => ({
        ...rest,
        departure,
        arrival,
        path: this._view.pathOf(route, step),
      }));
  }

  /** Those on the road at a time that may lie between two steps. */
  shipmentsUnderWay(time) {
    const step = Math.floor(time);
    const shipments = this.shipments(step);
    if (time === step) return shipments;
    const now = game.secondAt(time);
    const newcomers = this.shipments(step + 1).filter((one) => one.step > step);
    return [...shipments, ...newcomers].filter((one) => one.departure <= now && now < one.arrival);
  }

  /** The "loyalty" or the idle "merchants" of a city, if the game has them and the view is told. */
  ofCity(name, { tile, owner }, step) {
    const told = name === "loyalty" ? this._view.seesInside(owner) : this._view.opens(owner);
    return told ? this._tables[name].about(tile, step)[0] : undefined;
  }

  /** Of the whole game, by seat and step. Show no more of it than the view's horizon. */
  memberships() {
    const { memberships } = this._tables;
    return memberships.rows(range(memberships.length));
  }

  /** Each change to a wonder, with the owner and level `before` it, by tile and step. */
  wonderHistory() {
    const rows = this._tables.wonders.rows(range(this._tables.wonders.length));
    const follows = (one, other) => one?.tile === other?.tile && one.until === other.step;
    return rows.flatMap((row, at) => {
      const change = { ...row, before: follows(rows[at - 1], row) ? rows[at - 1] : null };
      const razed = row.until <= game.steps && !follows(row, rows[at + 1]);
      return razed ? [change, { ...row, step: row.until, level: 0, before: row }] : [change];
    });
  }

  /** By resource and step. Without a market, there are none. */
  prices() {
    const { prices } = this._tables;
    return prices.length ? prices.prices : [];
  }

  /** The indices of what players have done to each other, oldest first. */
  allAffairs(focus) {
    const { affairs } = this._tables;
    const { reader, player, other_player, kind, step } = affairs;
    const toAllies = (at) =>
      kind[at] === game.kinds.told_allies && this.alliesOf(focus, step[at]).includes(player[at]);
    const concerns = (at) => [player[at], other_player[at]].includes(focus) || toAllies(at);
    return affairs.where((at) => reader[at] === NONE && (focus === NONE || concerns(at)));
  }

  /** Those up to `step`, and `after` an earlier one. */
  affairs(step, focus, after = NONE) {
    const { affairs } = this._tables;
    const soFar = affairs.by(step, this.allAffairs(focus));
    return soFar.subarray(affairs.by(after, soFar).length);
  }

  /** Those of some kinds, in the whole game. */
  affairsOf(kinds) {
    const { kind } = this._tables.affairs;
    const indices = this.allAffairs(NONE).filter((at) => kinds.includes(kind[at]));
    return Array.from(indices, (at) => this.affair(at));
  }

  affair(index) {
    return this._tables.affairs.row(index);
  }
}

class KnownPolitics extends Politics {
  /** What the player did, what was done to them or said in their hearing, and what is public. */
  allAffairs() {
    const { affairs } = this._tables;
    const { reader, player, other_player, kind } = affairs;
    const { kinds } = game;
    const viewer = this._view.player;
    const open = [kinds.accepted, kinds.notice_given, kinds.parted, kinds.protection_forfeited];
    const shared = [kinds.invited, kinds.wonder_rammed];
    const knows = (at) =>
      player[at] === viewer ||
      open.includes(kind[at]) ||
      (other_player[at] === viewer && shared.includes(kind[at]));
    return affairs.where((at) => (reader[at] === NONE ? knows(at) : reader[at] === viewer));
  }

  /** A player is not told from which city another acts, or whose invitation they take up. */
  affair(index) {
    const affair = super.affair(index);
    const { kind, player } = affair;
    if (kind === game.kinds.delivered) return { ...affair, other_tile: NONE };
    if (this._view.opens(player) || kind === game.kinds.wonder_rammed) return affair;
    return { ...affair, tile: NONE, ...(kind === game.kinds.accepted && { other_player: NONE }) };
  }
}
