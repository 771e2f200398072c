// What is being looked at, and its copy in the address bar.

const TABS = ["story", "city", "battles", "orders", "policy", "politics"];
const usableTabs = () => TABS.filter((tab) => tab !== "politics" || game.has_politics);
const SPEEDS = [1, 2, 5, 10, 20, 50, 100]; // steps a second
const HASH_DELAY_MS = 350; // browsers limit how often a page may change its address

/** @type {Store} */
let store;

class Store {
  time = 0; // in steps; whole, except while playing
  playing = false;
  speed = 10;
  viewer = NONE; // whose knowledge is shown
  chosen = NONE; // the player to follow
  tile = NONE;
  report = NONE;
  tab = TABS[0];

  #viewOf;
  #onChange;
  #timer;

  constructor(tables, onChange) {
    const world = new WorldView(tables);
    this.#viewOf = remembered((seat) => (seat === NONE ? world : new PlayerView(tables, seat)));
    this.#onChange = onChange;
    this.#readHash(location.hash);
    addEventListener("hashchange", ({ newURL }) => {
      this.#readHash(new URL(newURL).hash); // `location` may have been written over since
      this.set({ playing: false });
    });
  }

  get step() {
    return Math.floor(this.time);
  }

  /** @returns {WorldView} */
  get view() {
    return this.#viewOf(this.viewer);
  }

  get scene() {
    return this.view.scene(this.step);
  }

  get politics() {
    return this.view.politics.at(this.step);
  }

  /** The player that lists and charts are about, or NONE for everyone. */
  get focus() {
    return this.viewer === NONE ? this.chosen : this.viewer;
  }

  set(changes) {
    Object.assign(this, changes);
    this.time = clamp(this.playing ? this.time : this.step, 0, game.steps);
    this.#timer ??= setTimeout(() => this.#writeHash(), HASH_DELAY_MS);
    this.#onChange();
  }

  seek(step) {
    this.set({ time: step, playing: false });
  }

  #writeHash() {
    this.#timer = null;
    const parts = [`step=${this.step}`];
    if (this.viewer !== NONE) parts.push(`view=${this.viewer}`);
    if (this.chosen !== NONE) parts.push(`player=${this.chosen}`);
    if (this.tile !== NONE) parts.push(`tile=${game.x(this.tile)},${game.y(this.tile)}`);
    if (this.report !== NONE) parts.push(`report=${this.report}`);
    if (this.tab !== TABS[0]) parts.push(`tab=${this.tab}`);
    history.replaceState(null, "", `#${parts.join("&")}`);
  }

  /** An address may have been typed, or copied from another game: what does not fit is dropped. */
  #readHash(hash) {
    const given = new URLSearchParams(hash.slice(1));
    const below = (key, limit) => {
      const number = /^\d+$/.test(given.get(key)) ? Number(given.get(key)) : limit;
      return number < limit ? number : NONE;
    };
    const [, x, y] = /^(\d+),(\d+)$/.exec(given.get("tile")) ?? [];
    this.time = clamp(below("step", Infinity), 0, game.steps);
    this.viewer = below("view", game.players.length);
    this.chosen = below("player", game.players.length);
    this.tile = game.tileAt(Number(x), Number(y));
    this.report = below("report", Infinity);
    this.tab = usableTabs().find((tab) => tab === given.get("tab")) ?? TABS[0];
  }
}
