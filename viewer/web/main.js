// Starting up, and drawing a frame whenever something has changed.

class Page {
  #requested = false;
  #lastFrame = 0;
  #pressed = false;
  #changed = changeDetector();

  constructor({ header, tables }) {
    const redraw = () => this.#request();
    game = new Game(header, tables.clock);
    store = new Store(tables, redraw);
    this.map = new MapPane(redraw);
    this.timeline = new Timeline(redraw);
    this.charts = Object.keys(CHARTS).map((name) => new Chart(name, redraw));
    this.lists = [new Standings(), new Panels()];
    bindControls(this.map);
    bindTips();
    drawLegend();
    this.#holdWhilePressed();
    document.body.classList.toggle("crowded", game.crowded);
    const facts = [
      game.name,
      counted(game.players.length, "player"),
      game.has_teams && counted(game.teams.size, "team"),
      `seed ${game.seed}`,
    ];
    byId("about").textContent = present(facts).join(" · ");
    byId("version").textContent = `Recorded with Fiefdom ${game.version}.`;
    for (const [name, colour] of Object.entries(game.theme)) {
      document.documentElement.style.setProperty(`--${name}`, colour);
    }
  }

  /** A row that is rebuilt between press and release gets no click, so the lists wait. */
  #holdWhilePressed() {
    addEventListener("pointerdown", ({ target }) => {
      this.#pressed = Boolean(target.closest("#side, #standings"));
    });
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => {
        this.#pressed = false;
        this.#request();
      });
    }
  }

  #request() {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame((now) => {
      this.#requested = false;
      if (store.playing) advance(now - (this.#lastFrame || now));
      this.#lastFrame = store.playing ? now : 0;
      this.draw();
    });
  }

  draw() {
    hideStaleTip();
    const { step, playing, speed, viewer, chosen, tile, report, tab } = store;
    const state = [step, playing, speed, viewer, chosen, tile, report, tab];
    for (const part of [this.map, this.timeline, ...this.charts]) part.draw();
    if (!this.#pressed && this.#changed(...state)) {
      drawControls();
      for (const list of this.lists) list.draw();
    }
    if (this.map.surface.width) document.body.dataset.step = step;
  }
}

/** @type {Page} */
let page;

unpack(byId("replay").textContent)
  .then((contents) => {
    page = new Page(contents);
    byId("loading").remove();
  })
  .catch((error) => {
    byId("loading").textContent =
      `This page is damaged, or this browser is too old for it: ${error}`;
    throw error;
  });
