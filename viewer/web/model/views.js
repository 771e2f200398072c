// All that the page shows of a game comes through a view, and only views hold the tables.
//
// `WorldView` shows everything, and `fog.js` narrows it. In both, a `focus` is a seat to filter by,
// or NONE for everyone.

class WorldView {
  player = NONE;

  constructor(tables) {
    this._tables = tables; // for views alone
    const remember = (name, size) => (this[name] = remembered(this[name].bind(this), size));
    for (const name of ["allReports", "allOrders", "allThoughts", "milestones"]) remember(name);
    for (const name of ["scene", "recentBattles", "growth", "_landOf"]) remember(name);
    remember("series", 1024);
    remember("_path", 4096);
    this.politics = new Politics(this);
  }

  /** The last step that may be shown while the clock stands at `step`. */
  horizon(step) {
    return game.steps;
  }

  /** Whether a seat's own affairs are open to this view: its totals, orders and thoughts. */
  opens(seat) {
    return true;
  }

  /** Whether it sees the stock, buildings and troops of a seat's cities. */
  seesInside(seat) {
    return true;
  }

  /** Whether this view knows of all a seat's cities, and the size of their armies, at `step`. */
  isAlly(seat, step) {
    return true;
  }

  /** What is on the map. `lookouts` are the tiles that see, or null where there is no fog. */
  scene(step) {
    const { cities, armies, standings } = this._tables;
    const totals = standings.rows(standings.holding(step));
    const { tile, owner, nation, event, points } = cities;
    return {
      cities: Array.from(cities.holding(step), (at) => ({
        tile: tile[at],
        owner: owner[at],
        nation: nation[at],
        event: event[at],
        points: points[at],
      })),
      armies: Array.from(armies.holding(step), (index) => this.#march(index)),
      incoming: [],
      lookouts: null,
      land: game.terrains.length ? this._landOf(this._era(step)) : null,
      standings: totals,
      alive: totals.filter((row) => !row.out).length,
    };
  }

  /** How many tiles of land have appeared by `step`. */
  _era(step) {
    const { land } = this._tables;
    return countWhile(land.length, (at) => land.step[at] <= step);
  }

  /** The tiles of land that appeared after the start, by step. */
  growth() {
    const { step, tile, length } = this._tables.land;
    const later = Map.groupBy(range(length, this._era(0)), (at) => step[at]);
    return new Map([...later].map(([when, rows]) => [when, rows.map((at) => tile[at])]));
  }

  /** The land that has appeared in the last few steps, each tile with its step. */
  newLand(step, steps) {
    const newAt = (since) => (this.growth().get(since) ?? []).map((tile) => ({ tile, since }));
    return range(step + 1, step + 1 - steps).flatMap(newAt);
  }

  _landOf(era) {
    const { tile, terrain } = this._tables.land;
    const ground = new Uint8Array(game.map_size ** 2).fill(VOID);
    for (let at = 0; at < era; at++) ground[tile[at]] = terrain[at] + 1;
    return new Land(ground);
  }

  /** A route's tiles, each with the share of the march that is behind by then. */
  _path(route) {
    const { routes } = this._tables;
    const stop = (at) => ({ tile: routes.tile[at], share: routes.share[at] / game.whole_way });
    return routes.history("route", route).map(stop);
  }

  /** A route as it may be shown at `step`, or null for a straight line. */
  pathOf(route, step) {
    return route === NONE ? null : this._path(route);
  }

  /** Written out, as the cities are: `rows` takes thrice as long, for each step of a crowd. */
  #march(index) {
    const table = this._tables.armies;
    return {
      home: table.home[index],
      target: table.target[index],
      owner: table.owner[index],
      mission: table.mission[index],
      raid: table.raid[index],
      path: table.route[index] === NONE ? null : this._path(table.route[index]),
      warned: table.warned[index],
      departure: table.departure_second[index],
      arrival: table.arrival_second[index],
      troops: table.troops.map((column) => column[index]),
      loot: table.loot.map((column) => column[index]),
    };
  }

  /** The armies at a time between two steps, with those that have set out since the earlier. */
  armies(time) {
    const step = Math.floor(time);
    const { armies } = this.scene(step);
    if (time === step) return armies;
    const [before, now] = [game.seconds[step], game.secondAt(time)];
    const leg = (army) => `${army.home} ${army.target} ${army.mission} ${army.arrival}`;
    const justLeft = new Set(armies.filter((army) => army.departure === before).map(leg));
    const newcomers = this.scene(step + 1).armies.filter(
      (army) => before <= army.departure && army.departure <= now && !justLeft.has(leg(army)),
    );
    const underWay = (army) => army.mission === game.missions.stationed || army.arrival > now;
    return [...armies.filter(underWay), ...newcomers];
  }

  city(tile, step) {
    return this.scene(step).cities.find((city) => city.tile === tile);
  }

  /** The inside of a city in the scene, or null. Stock and troops hold as of the step `asOf`. */
  interior(city, step) {
    if (!this.seesInside(city.owner)) return null;
    const { buildings, research, jobs, stocks, garrisons, batches } = this._tables;
    const asOf = this.#lastKept(city, step);
    return {
      ...buildings.about(city.tile, step)[0],
      ...research.about(city.tile, step)[0],
      ...stocks.about(city.tile, asOf)[0],
      ...garrisons.about(city.tile, asOf)[0],
      jobs: jobs.about(city.tile, step).sort((a, b) => a.finish_second - b.finish_second),
      batches: batches.about(city.tile, asOf).sort((a, b) => a.position - b.position),
      asOf,
    };
  }

  /** The population of a friend's city's troops, with the step `asOf` which it holds. Or null. */
  strength(city, step) {
    if (!this.isAlly(city.owner, step)) return null;
    const asOf = this.#lastKept(city, step);
    return { population: this._tables.garrisons.about(city.tile, asOf)[0].troop_population, asOf };
  }

  /** The head count of a city's garrison and guests, if it is open and was kept for this step. */
  defenders(city, step) {
    if (!this.seesInside(city.owner) || game.detail_every > 1) return undefined;
    const [{ garrison, guests }] = this._tables.garrisons.about(city.tile, step);
    return sum(garrison) + sum(guests);
  }

  /** A long game keeps stock and troops only now and then, and when a city changes hands. */
  #lastKept({ tile, owner }, step) {
    if (step === game.steps) return step;
    const { cities } = this._tables;
    const regular = step - (step % game.detail_every);
    const held = (at) => cities.about(tile, at)[0]?.owner === owner;
    let kept = step;
    while (kept > regular && held(kept - 1)) kept--;
    return kept;
  }

  /** The indices of each battle's fullest report, oldest first. */
  allReports(focus) {
    const { reports } = this._tables;
    const { fullest, attacker, defender } = reports;
    return reports.where(
      (at) => fullest[at] && (focus === NONE || attacker[at] === focus || defender[at] === focus),
    );
  }

  /** Those that have been written by `step`. */
  reportsBy(step, focus) {
    return this._tables.reports.by(step, this.allReports(focus));
  }

  /** Those that are still held at `step`. */
  reports(step, focus) {
    return this.reportsBy(step, focus);
  }

  /** Some fields of many rows, of "reports" or "orders". */
  rows(name, indices, ...fields) {
    return this._tables[name].rows(indices, fields);
  }

  /** Some fields of an open seat's own rows. */
  own(name, seat, ...fields) {
    const { player } = this._tables[name];
    const indices = this._tables[name].where((at) => player[at] === seat);
    return this.rows(name, indices, ...fields);
  }

  report(index) {
    return this._tables.reports.row(index);
  }

  /** This view's report of the battle that another view's report tells of, or null. */
  counterpart(index, step) {
    const { battle } = this._tables.reports;
    const held = this.reports(step, NONE);
    const same = (at) => battle[at] === battle[index];
    const found = held.includes(index) ? index : held.findLast(same);
    return found === undefined ? null : this.report(found);
  }

  /** The indices of the held reports of battles at `tile`, or launched from it. */
  reportsAbout(place, step) {
    const { source, tile } = this._tables.reports;
    return this.reports(step, NONE).filter((at) => tile[at] === place || source[at] === place);
  }

  /** The battles of the last few steps, for the map. */
  recentBattles(step, steps) {
    const { reports } = this._tables;
    const held = this.reports(step, NONE);
    const recent = held.subarray(reports.by(step - steps, held).length);
    return reports.rows(recent, ["second", "tile", "attacker", "won", "captured"]);
  }

  allOrders(focus) {
    const { orders } = this._tables;
    const { player } = orders;
    return orders.where((at) => focus === NONE || player[at] === focus);
  }

  /** The indices of the orders given up to and in `step`, oldest first. */
  orders(step, focus) {
    return this._tables.orders.by(step, this.allOrders(focus));
  }

  order(index) {
    return this._tables.orders.row(index);
  }

  /** Foundings, research, and players' coming and going. Captures are read from reports. */
  milestones() {
    const { milestones, standings } = this._tables;
    const { step, player, inactive, out } = standings;
    const stays = (at) => inactive[at - 1] && player[at - 1] === player[at];
    const quits = standings.where((at) => inactive[at] && !out[at] && !stays(at));
    return [
      ...milestones.rows(range(milestones.length)),
      ...Array.from(quits, (at) => ({ step: step[at], kind: "inactive", player: player[at] })),
    ];
  }

  /** The open seats whose policies recorded what they thought. */
  policies() {
    return game.policies.filter((seat) => this.opens(seat));
  }

  allThoughts(seat) {
    const { thoughts } = this._tables;
    const { player } = thoughts;
    return thoughts.where((at) => player[at] === seat);
  }

  /** What an open seat's policy thought in each of its turns in `step`. */
  thoughts(seat, step) {
    const { thoughts } = this._tables;
    const soFar = thoughts.by(step, this.allThoughts(seat));
    return thoughts.rows(soFar.subarray(thoughts.by(step - 1, soFar).length));
  }

  /** By step, an open seat's "points", "income", "army", "goal", "value" or "team" points, or NaN. */
  series(name, seat) {
    const { standings, thoughts, goal } = this._tables;
    const values = new Float64Array(game.steps + 1).fill(NaN);
    if (name === "value") {
      for (const at of this.allThoughts(seat)) values[thoughts.step[at]] = thoughts.value[at];
    } else if (name === "goal") {
      values.set(goal.score);
    } else if (name === "team") {
      const members = game.teamOf(seat).map((member) => this.series("points", member));
      return values.map((_, step) => sum(members.map((points) => points[step] || 0)));
    } else {
      for (const at of standings.history("player", seat).filter((row) => standings.joined[row])) {
        values.fill(standings[name][at], standings.step[at], standings.until[at]);
      }
    }
    return values;
  }
}
