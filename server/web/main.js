// Starting up, keeping up with the server, and drawing whichever screen is open.

const TICK_MS = 125; // between drawings, while the clock runs
const LEAST_GAP_MS = 400; // between two fetches of the state, however fast the rounds are
const SPREAD_MS = 3; // for each seat. A large world's browsers do not all ask in the same moment

const inGame = () => Boolean(store);
const unseenReports = () =>
  store.view.reports.filter(({ second }) => second > app.reportsSeen).length;
/** By name: its title, icon, how to draw it, whether it is offered, and the count on its tab. */
const SCREENS = {
  result: ["Result", "🏆", resultScreen, () => inGame() && store.state.result],
  join: ["Join", "🚩", joinScreen, () => !inGame() || app.me.can_join],
  city: ["City", "🏰", cityScreen, inGame],
  map: ["Map", "🗺️", mapScreen, inGame],
  army: ["Army", "⚔️", armyScreen, inGame, () => store.state.incoming.length],
  reports: ["Reports", "📜", reportsScreen, inGame, unseenReports],
  market: ["Market", "⚖️", marketScreen, () => inGame() && hasMarket()],
  allies: [
    "Allies",
    "🤝",
    alliesScreen,
    () => inGame() && game.has_alliances,
    () => store.state.politics.invitations.length,
  ],
  league: ["League", "🏅", leagueScreen, () => inGame() && game.has_alliances],
  mail: ["Mail", "✉️", mailScreen, () => inGame() && !app.about.local, () => store.state.unread],
  admin: ["Admin", "🛠️", adminScreen, () => app.me.admin],
  more: ["More", "❔", moreScreen, () => true],
};

class App {
  version = 0; // goes up with each fresh state, so that screens fetch theirs again
  screen = null;
  trouble = "";
  reportsSeen = 0;
  markedRead = 0;
  #heardAt = 0;
  #drawing = false;
  #refreshing = false;
  #stale = false;
  #timer = null;
  #started = false;

  async open() {
    const given = new URLSearchParams(location.hash.slice(1));
    history.replaceState(null, "", "/");
    if (given.has("token")) api.token = given.get("token");
    if (given.has("invitation")) {
      sessionStorage.setItem("invitation", given.get("invitation"));
      api.token = null;
    }
    bindTips();
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("hashchange", () => location.reload());
    setInterval(
      () => this.clock && !this.clock.paused && !this.clock.over && this.redraw(),
      TICK_MS,
    );
    while (!(this.about = await api.call("GET", "about").catch((error) => this.#lose(error))))
      await pause(2000);
    this.trouble = "";
    this.start();
  }

  /** Follow the server's events for as long as the token holds, through any break. */
  async start() {
    if (this.#started) return;
    this.#started = true;
    for (let wait = 250; api.token; wait = Math.min(2 * wait, 5000)) {
      while (document.hidden) await pause(200); // a browser has few connections for all its tabs
      try {
        game ??= new LiveGame(await api.call("GET", "game"));
        this.rulesText ??= await api.call("GET", "text/rules");
        let first = true;
        await api.listen((kind, clock) => {
          [wait, this.trouble] = [125, ""];
          this.#hear(first || kind === "news", clock);
          first = false;
        });
      } catch (error) {
        this.#lose(error);
      }
      await pause(wait);
    }
    this.#started = false;
    if (this.me)
      location.reload(); // nothing of the last player's may stay
    else this.redraw();
  }

  get secondsToRound() {
    return Math.max(0, this.clock.next_round_in - (performance.now() - this.#heardAt) / 1000);
  }

  show(screen, values = {}) {
    for (const [key, value] of Object.entries(values)) drafts.set(key, value);
    if (screen !== this.screen) clearDrafts("secret.");
    this.screen = screen;
    this.version++;
    byId("screen").scrollTop = 0;
    this.redraw();
  }

  /** A click on one of the player's cities opens it, unless troops could be sent there. */
  select(tile) {
    store.tile = tile;
    this.show(store.city && tile === tileOf(store.city.place) ? "city" : "map");
  }

  async refresh() {
    this.#stale = true;
    if (this.#refreshing || !game || !api.token) return this.redraw();
    for (this.#refreshing = true; this.#stale; await pause(this.about.local ? 0 : LEAST_GAP_MS)) {
      this.#stale = false;
      clearTimeout(this.#timer);
      this.#timer = null;
      await this.#fetchState().catch((error) => this.#lose(error));
    }
    this.#refreshing = false;
  }

  redraw() {
    if (this.#drawing) return;
    this.#drawing = true;
    requestAnimationFrame(() => {
      this.#drawing = false;
      this.#draw();
    });
  }

  #hear(isNews, clock) {
    [this.clock, this.#heardAt] = [clock, performance.now()];
    const { second, round } = store?.state.clock ?? {};
    const awaited = store?.state.orders.some(
      ({ state, planned }) => state === "waiting" && !planned,
    );
    if (isNews || awaited || clock.over) this.refresh();
    else if (clock.second !== second || clock.round !== round) {
      this.#timer ??= setTimeout(
        () => this.refresh(),
        Math.random() * SPREAD_MS * game.players.length,
      );
    }
    this.redraw();
  }

  async #fetchState() {
    const me = await api.call("GET", "me");
    const state = me.seat === null ? null : await api.call("GET", "state");
    const before = store?.state;
    if (state && before?.player === state.player) {
      store.update(state);
      announce(before, state);
    } else if (state) {
      store = new LiveStore(state);
      this.reportsSeen = state.reports.at(-1)?.second ?? 0;
      this.#makeMap();
    }
    if (state?.result && !before?.result) this.screen = "result";
    this.me = me;
    this.version++;
    this.redraw();
  }

  #makeMap() {
    for (const [name, colour] of Object.entries(game.theme)) {
      document.documentElement.style.setProperty(`--${name}`, colour);
    }
    this.map ??= new MapPane(() => this.redraw(), {
      onGround: (tile) => this.select(tile),
      overlay: drawCityNames,
    });
    fill(byId("zoom"), zoomButtons(this.map));
  }

  #lose(error) {
    if (error.status === 401) api.token = null;
    else if (error.status >= 400) this.trouble = sentence(error.message);
    else this.trouble = "The connection is lost. It comes back by itself once the server does.";
    this.redraw();
  }

  #press({ key, target, ctrlKey, metaKey, altKey }) {
    const typing = target.closest("input, textarea, select") || ctrlKey || metaKey || altKey;
    const keys = { p: togglePause, w: () => skip("turn"), n: () => skip("event") };
    if (!typing && this.about?.local && store && !this.clock.over) keys[key.toLowerCase()]?.();
  }

  /** The game's time, which runs on smoothly through each step. */
  #now() {
    const { second, round, rounds, speed, paused, over } = this.clock;
    const stopped = paused || over || this.trouble;
    const interval = game.step_seconds / rounds;
    const within = stopped ? 0 : clamp(interval - this.secondsToRound * speed, 0, interval);
    return Math.max(store.state.clock.second, second + (paused ? 0 : round * interval) + within);
  }

  #draw() {
    const ready = Boolean(this.me && this.clock);
    const offered = ready ? Object.keys(SCREENS).filter((name) => SCREENS[name][3]()) : [];
    const name = offered.includes(this.screen) ? this.screen : offered[0];
    const playing = ready && inGame();
    if (playing) store.time = this.#now();
    document.body.className = playing ? "playing" : "outside";
    document.body.dataset.screen = name ?? "welcome";
    const content = ready
      ? SCREENS[name][2]()
      : this.about && !api.token
        ? welcomeScreen()
        : note("Loading…");
    patch(byId("screen"), el("div", { data: { key: name ?? "welcome" } }, content));
    patch(
      byId("screens"),
      offered.map((one) => this.#tab(one, one === name)),
    );
    patch(byId("stock"), playing && stockBar());
    patch(byId("clock"), ready && clockBar());
    patch(byId("banner"), (ready || this.trouble) && banner());
    if (playing) this.map.draw();
  }

  #tab(name, isOpen) {
    const [title, icon, , , count] = SCREENS[name];
    const onclick = () => this.show(name, { report: "" });
    const badge = count?.() > 0 && el("span.count", count());
    return el(
      "button",
      { onclick, ariaCurrent: isOpen ? "page" : null, data: { key: name } },
      el("span.sign", icon),
      title,
      badge,
    );
  }
}

const app = new App();
app.open();
