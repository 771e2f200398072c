// Charts over the whole game. Each is drawn once for a view; only its cursor follows the clock.

const CHARTS = {
  goal: "Goal",
  team: "Teams' points",
  points: "Points",
  income: "Income an hour",
  army: "Army, by population",
  value: "Policy's value estimate",
};
const LEADERS = 4; // in a crowd, so many are drawn in colour
const MOST_LINES = 120;

class Chart {
  #changed = changeDetector();
  #moved = changeDetector();
  #seats = []; // those in colour

  constructor(name, redraw) {
    this.name = name;
    this.readout = el("span.readout");
    this.later = el(".later");
    this.par = name === "goal" ? game.goal?.par : undefined;
    const title = this.par ? `Goal: ${spaced(game.goal.score)}` : CHARTS[name];
    const canvas = el("canvas", { role: "img", ariaLabel: `${title} at each step` });
    const caption = el("figcaption", title, this.readout);
    this.figure = el("figure", { id: `chart-${name}` }, caption, el(".plot", canvas, this.later));
    this.surface = new Surface(canvas, redraw);
    byId("charts").append(this.figure);
    for (const type of ["pointerdown", "pointermove"]) {
      canvas.addEventListener(type, (event) => this.#drag(event));
    }
    offerTip(canvas, (event) => this.#wordsAt(this.#stepAt(event)));
  }

  draw() {
    const { view, step, focus } = store;
    // A team's line goes by one of its seats: the followed one, or else the first.
    const standsFor = (team) => (team.includes(focus) ? focus : team[0]);
    const team = game.has_teams ? [...game.teams.values()].map(standsFor) : [];
    const seats = { team, value: game.critics, goal: game.goal ? [game.goal.seat] : [] };
    const open = (seats[this.name] ?? game.seats).filter((seat) => view.opens(seat));
    const horizon = view.horizon(step);
    this.figure.hidden = !open.length;
    if (!open.length || !this.surface.width) return;
    if (this.#changed(view, focus, horizon, this.surface.version)) this.#plot(open, horizon);
    this.later.style.left = `${(100 * step) / Math.max(1, game.steps)}%`;
    if (!this.#moved(view, focus, step)) return;
    const read =
      this.#seats.length > 2 ? this.#seats.filter((seat) => seat === focus) : this.#seats;
    fill(
      this.readout,
      read.map((seat) => [
        this.name === "team" ? [teamWho(seat), " "] : chip(seat),
        el("b", this.#valueWords(seat, step)),
      ]),
    );
  }

  #valueWords(seat, step) {
    const value = store.view.series(this.name, seat)[step];
    if (Number.isNaN(value)) return "–";
    return this.name === "value" ? signed(value) : brief(value);
  }

  #plot(open, horizon) {
    const { view, focus } = store;
    const ranked = open.toSorted(
      (a, b) => (game.players[a].rank ?? 0) - (game.players[b].rank ?? 0),
    );
    const leaders = game.crowded ? ranked.slice(0, LEADERS) : open;
    this.#seats = [...new Set([...leaders, ...open.filter((seat) => seat === focus)])];
    const others = ranked.slice(0, MOST_LINES).filter((seat) => !this.#seats.includes(seat));
    const valuesOf = (seat) => view.series(this.name, seat).subarray(0, horizon + 1);
    const context = this.surface.begin();
    const heightOf = this.#drawAxis(context, [...others, ...this.#seats].map(valuesOf));
    const trace = (seat, colour, width) =>
      this.#drawLine(context, valuesOf(seat), heightOf, colour, width);
    for (const seat of others) trace(seat, "#8792a340", 1);
    const opacity = focus === NONE || open.length <= 2 ? "" : "88";
    for (const seat of this.#seats.filter((one) => one !== focus)) {
      trace(seat, game.colour(seat, "glow") + opacity, 1.5);
    }
    if (this.#seats.includes(focus)) trace(focus, game.colour(focus, "glow"), 2.4);
  }

  /** Draw lines at zero and at the extremes, or else at par, and return the scale. */
  #drawAxis(context, lines) {
    const { width, height } = this.surface;
    let [low, high] = [0, this.par ?? 0];
    for (const values of lines) {
      for (const value of values) {
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    if (low === high) high = 1;
    const heightOf = (value) => 3 + ((high - value) / (high - low)) * (height - 6);
    Object.assign(context, { font: font(10, 400), textAlign: "left" });
    for (const value of new Set([low, 0, this.par ?? high])) {
      context.fillStyle = "#ffffff1f";
      context.fillRect(0, Math.round(heightOf(value)), width, 1);
      context.fillStyle = "#8792a3";
      const words = this.name === "value" ? signed(value) : brief(value);
      const label = this.par ? `par ${words}` : words;
      if (value) context.fillText(label, 1, heightOf(value) + (value > 0 ? 8 : -7));
    }
    return heightOf;
  }

  #drawLine(context, values, heightOf, strokeStyle, lineWidth) {
    const { width } = this.surface;
    const stride = Math.max(1, Math.floor(game.steps / width / 2));
    const line = new Path2D();
    values.forEach((value, step) => {
      const drawn = step % stride === 0 || step === values.length - 1;
      if (drawn && Number.isFinite(value)) {
        line.lineTo((width * step) / Math.max(1, game.steps), heightOf(value));
      }
    });
    paint(context, line, { strokeStyle, lineWidth });
  }

  #stepAt({ offsetX }) {
    return Math.round(clamp(offsetX / this.surface.width, 0, 1) * game.steps);
  }

  #drag(event) {
    const dragging = event.pointerType !== "touch" || event.type === "pointermove";
    if (event.buttons && dragging) store.seek(this.#stepAt(event));
  }

  #wordsAt(step) {
    const known = step <= store.view.horizon(store.step) ? this.#seats : [];
    const lines = known.map((seat) =>
      el("p", (this.name === "team" ? teamWho : who)(seat), ` ${this.#valueWords(seat, step)}`),
    );
    return [el("p", el("b", `Step ${whole(step)}`)), lines];
  }
}
