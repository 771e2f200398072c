// The scrubber, with a mark for each moment over a bar chart of battles.

const THUMB = 7; // half its width: the slider's ends lie so far inside the element
const MARK_SHAPES = {
  founding: "circle",
  attendance: "square",
  capture: "diamond",
  battle: "star",
  lead: "triangle",
  drop: "wedge",
  land: "cross",
};
// Where the rings of each mark stand: linked, alone or apart.
const RINGS = { alliance: [-2, 2], notice: [0], parting: [-4, 4] };

class Timeline {
  #changed = changeDetector();

  constructor(redraw) {
    this.surface = new Surface(byId("marks"), redraw);
    this.slider = Object.assign(byId("scrubber"), { max: game.steps });
    this.slider.oninput = () => store.seek(this.slider.valueAsNumber);
    offerTip(this.slider, (event) => this.#wordsAt(event.offsetX));
  }

  draw() {
    const { step, time, view, focus } = store;
    this.slider.value = step;
    byId("played").style.width = `${this.#left(time) - THUMB}px`;
    byId("step").textContent = `Step ${whole(step)} of ${whole(game.steps)}`;
    byId("clock").textContent = duration(game.seconds[step]);
    if (this.#changed(view, focus, view.horizon(step), this.surface.version)) {
      const context = this.surface.begin();
      this.#drawBattles(context, view.reportsBy(view.horizon(step), focus));
      this.#drawMoments(context, knownMoments());
    }
  }

  #left(step) {
    return THUMB + (step / Math.max(1, game.steps)) * (this.surface.width - 2 * THUMB);
  }

  #drawBattles(context, reports) {
    const counts = new Int32Array(Math.ceil(this.surface.width / 3));
    const [start, pace] = [this.#left(0) / 3, (this.#left(1) - this.#left(0)) / 3];
    for (const { step } of store.view.rows("reports", reports, "step")) {
      counts[Math.round(start + pace * step)]++;
    }
    const most = Math.max(3, largest(counts));
    context.fillStyle = "#8792a399";
    counts.forEach((count, column) => {
      const height = count && 2 + (11 * count) / most;
      context.fillRect(3 * column - 1, 32 - height, 2, height);
    });
  }

  /** Where they are too many for their shapes, captures and foundings shrink to ticks. */
  #drawMoments(context, moments) {
    const tight = moments.length > this.surface.width / 7;
    const landFirst = moments.toSorted((a, b) => (b.kind === "land") - (a.kind === "land"));
    for (const { step, kind, seat } of landFirst.filter((moment) => moment.kind !== "end")) {
      const x = this.#left(step);
      context.fillStyle = game.colour(seat, "glow");
      if (kind === "out") {
        const size = tight || !tellsOfCities(store.focus) ? 2.2 : 4;
        const style = { strokeStyle: game.theme.paper, lineWidth: size / 2, lineCap: "round" };
        const slash = (angle) => shapeAt("slash", { x, y: 9, size, angle });
        for (const angle of [0, Math.PI / 2]) paint(context, slash(angle), style);
      } else if (kind in RINGS) {
        const centres = RINGS[kind].map((aside) => [x + aside, 9]);
        const style = { strokeStyle: game.colour(seat, "glow"), lineWidth: 1.3 };
        paint(context, shapesAt("circle", centres, 2.8), style);
      } else if (kind === "wonder") {
        const ring = { strokeStyle: game.theme.wonder, lineWidth: 1.6 };
        context.fill(shapeAt("circle", { x, y: 9, size: 2 }));
        paint(context, shapeAt("circle", { x, y: 9, size: 4.4 }), ring);
      } else if (kind === "betrayal") {
        context.fillRect(x - 1, 3, 2, 12);
        context.fillRect(x - 3.5, 5.5, 7, 2);
      } else if (kind === "research") {
        context.fillRect(x - 3.5, 8, 7, 2);
        context.fillRect(x - 1, 5.5, 2, 7);
      } else if (tight && (kind === "capture" || kind === "founding")) {
        context.fillRect(x - 0.75, kind === "capture" ? 8 : 13, 1.5, kind === "capture" ? 8 : 3);
      } else {
        const size = ["founding", "attendance"].includes(kind) ? 3.2 : 4.8;
        const mark = shapeAt(MARK_SHAPES[kind], { x, y: 9, size });
        paint(context, mark, { strokeStyle: game.theme.background, lineWidth: 2 });
        context.fill(mark);
      }
    }
  }

  #wordsAt(left) {
    const share = clamp((left - THUMB) / (this.surface.width - 2 * THUMB), 0, 1);
    const near = knownMoments().filter(({ step }) => Math.abs(this.#left(step) - left) <= 5);
    const lines = near
      .slice(0, 4)
      .map(({ step, words }) => el("p", el("b", `${whole(step)} `), words()));
    return lines.length ? lines : `Step ${whole(Math.round(share * game.steps))}`;
  }
}
