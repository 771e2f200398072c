// The game and the player's state, in the shapes that the replay page's map code reads.
//
// There, time is counted in steps. Here a "step" is one of the game's seconds.

class LiveGame extends Game {
  constructor(description) {
    super(description, {});
    this.rules = this.scenario.game;
    this.players.forEach((player, seat) => {
      Object.assign(player, { name: `Player ${seat}`, agent: "a player" });
    });
  }

  secondAt(time) {
    return time;
  }

  learnNames(players) {
    for (const [seat, facts] of Object.entries(players)) {
      Object.assign(this.players[seat], facts, { agent: facts.bot ? "a bot" : "a person" });
    }
  }

  /** One of "units", "buildings", "technologies", "nations" or "events", with its icon. */
  thing(kind, name) {
    return this[kind].find((one) => one.name === name);
  }

  distance(one, other) {
    const [[x, y], [otherX, otherY]] = [one, other].map((at) => this.middle(tileOf(at)));
    return Math.hypot(x - otherX, y - otherY);
  }
}

const tileOf = ([x, y]) => game.tileAt(x, y);
const placeOf = (tile) => [game.x(tile), game.y(tile)];
const countOf = (counts, name) => (counts && Object.hasOwn(counts, name) ? counts[name] : 0);
const troopList = (troops) => game.unit_names.map((name) => countOf(troops, name));
const amountList = (amounts) => game.resources.map((name) => countOf(amounts, name));
const headCount = (troops) => sum(Object.values(troops));
const indexIn = (kind, name) => game[kind].findIndex((one) => one.name === name);

/** The server tells only when a walk ends. For the picture, it began as if it were straight. */
function legOf({ home, target, arrival_second: arrival }, speed) {
  const hours = game.distance(home, target) / (speed * game.rules.march_speed);
  const departure = arrival - Math.max(game.step_seconds, 3600 * hours);
  return { home: tileOf(home), target: tileOf(target), departure, arrival, path: null };
}

function reportOf(report, player) {
  const sides = ["attackers", "attackers_lost", "defenders", "defenders_lost"];
  return {
    ...report,
    ...Object.fromEntries(sides.map((name) => [name, troopList(report[name])])),
    player,
    side: game.sides[report.side],
    source: tileOf(report.source),
    tile: tileOf(report.target),
    defender: report.defender ?? NONE,
    won: report.attack_won,
    saw_city: report.wall_before !== null,
    loot: amountList(report.loot),
    stock_left: amountList(report.stock_left),
    loyalty_lost: game.full_loyalty - (report.loyalty ?? game.full_loyalty),
  };
}

class LiveView {
  constructor(state) {
    const { player, cities, allies, rivals, events, other_cities } = state;
    this.known = new Map(
      [...allies, ...rivals, ...events, ...other_cities, ...cities].map((one) => [
        tileOf(one.place),
        one,
      ]),
    );
    this.reports = state.reports.map((report) => reportOf(report, player));
    this.politics = new LivePolitics(state);
    this.marches = [...state.armies, ...state.other_armies].map((army) => ({
      ...legOf(army, smallest(Object.keys(army.troops).map((one) => game.rules.units[one].speed))),
      owner: this.known.get(tileOf(army.home))?.owner ?? player,
      mission: game.missions[army.mission],
      raid: army.raid,
      troops: troopList(army.troops),
      loot: amountList(army.loot),
    }));
    this.shown = {
      cities: [...this.known]
        .sort(([one], [other]) => one - other)
        .map(([tile, { owner, nation, event, points }]) => ({
          tile,
          points,
          owner: owner ?? NONE,
          nation: indexIn("nations", nation),
          event: indexIn("events", event),
        })),
      incoming: state.incoming.map(({ source, target, arrival_second }) => ({
        home: tileOf(source),
        target: tileOf(target),
        arrival: arrival_second,
      })),
      lookouts: game.fog ? [...cities, ...allies].map((city) => tileOf(city.place)) : null,
      land: game.terrains.length ? landOf(state.terrain) : null,
      standings: [{ player, joined: true }],
    };
  }

  scene() {
    return this.shown;
  }

  horizon(time) {
    return time;
  }

  armies() {
    return this.marches;
  }

  defenders({ tile }) {
    const { garrison, guests } = this.known.get(tile);
    return garrison && headCount(garrison) + headCount(guests);
  }

  recentBattles() {
    return this.reports;
  }

  newLand() {
    return [];
  }
}

function landOf(terrain) {
  const ground = new Uint8Array(game.map_size ** 2).fill(UNSEEN);
  for (const [at, name] of Object.entries(terrain)) {
    ground[tileOf(at.split(",").map(Number))] = 1 + indexIn("terrains", name);
  }
  return new Land(ground);
}

class LivePolitics {
  constructor({ player, politics }) {
    const { league = [], wonders = [], shipments = [], loyalty = {} } = politics ?? {};
    const members = league.filter(({ allies }) => allies.length).map(membershipOf);
    const shaken = Object.entries(loyalty).filter(([, left]) => left < game.full_loyalty);
    this.members = new Map(members.map((member) => [member.player, member]));
    this.alliances = Map.groupBy(members, ({ alliance }) => alliance);
    this.protection = new Map(
      Object.entries(politics?.protected ?? {}).map(([seat, until]) => [Number(seat), until]),
    );
    this.levels = new Map(wonders.map((one) => [tileOf(one.place), one.level]));
    this.loyalty = new Map(shaken.map(([at, left]) => [tileOf(at.split(",").map(Number)), left]));
    this.shipments = shipments.map((one) => ({
      ...one,
      ...legOf(one, game.rules.shipments.speed),
      owner: player,
      cargo: amountList(one.cargo),
    }));
  }

  alliesOf(seat) {
    return this.members.get(seat)?.allies ?? [];
  }

  shipmentsUnderWay() {
    return this.shipments;
  }

  affairs() {
    return [];
  }
}

/** An alliance goes by the lowest of its seats. */
const membershipOf = (entry) => ({ ...entry, alliance: Math.min(entry.player, ...entry.allies) });

/** @type {LiveStore} */
let store;

class LiveStore {
  tile = NONE; // that is selected
  chosen = NONE;
  time = 0;
  #cityTile = NONE;

  constructor(state) {
    this.update(state);
  }

  update(state) {
    game.learnNames(state.players);
    Object.assign(this, { state, view: new LiveView(state), time: state.clock.second });
    this.viewer = this.focus = state.player;
    if (this.city) this.#cityTile = tileOf(this.city.place); // or a new city could take its place
  }

  get step() {
    return Math.floor(this.time);
  }

  get scene() {
    return this.view.shown;
  }

  get politics() {
    return this.view.politics;
  }

  /** The player's city that orders go out from, if they have any. */
  get city() {
    const { cities } = this.state;
    return cities.find((city) => tileOf(city.place) === this.#cityTile) ?? cities[0];
  }

  set city(city) {
    this.#cityTile = tileOf(city.place);
  }

  /** The map calls this, for a click on a city. */
  set({ tile }) {
    app.select(tile);
  }

  /** What a city holds by the clock that is shown, which runs on between the server's words. */
  stockOf({ stock, income, storage }, name) {
    const earned = Math.floor((income[name] * (this.time - this.state.clock.second)) / 3600);
    return Math.max(stock[name], Math.min(storage[name], stock[name] + earned));
  }
}
