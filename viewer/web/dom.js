// Building the page. Text only ever enters it as text nodes, so no name can become markup.

const byId = (id) => document.getElementById(id);

/**
 * An element, such as `el("td.number", { title: "Points" }, 12)`. The properties are optional.
 * Children may be nested in lists, and those that are null, undefined or false are left out.
 */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    const { style = {}, data = {}, ...properties } = children.shift();
    Object.assign(element, properties);
    Object.assign(element.style, style);
    Object.assign(element.dataset, data);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => (child ?? false) !== false);

/** Replace the children. The keyboard's focus moves on to the new one with the same `data-key`. */
function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...present(children));
  if (key) parent.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

const section = (title, ...children) => el("section", el("h3", title), children);
const note = (...words) => el("p.note", words);

function bar(share, colour) {
  const style = { width: `${100 * clamp(share || 0, 0, 1)}%`, background: colour ?? "" };
  return el("span.bar", el("span", { style }));
}

/** A table from lists of cells. The first cell of each row names it. */
function grid(name, head, rows) {
  const line = (tag) => (cells) =>
    el(
      "tr",
      cells.map((cell) => el(tag, [cell])),
    );
  return el(
    `table.${name}`,
    head && el("thead", line("th")(head)),
    el("tbody", rows.map(line("td"))),
  );
}

/** A canvas that is drawn on in CSS pixels, and is sharp on any screen. */
class Surface {
  width = 0;
  height = 0;
  version = 0; // goes up when the size changes

  constructor(canvas, onResize) {
    this.canvas = canvas;
    new ResizeObserver(([{ contentRect }]) => {
      ({ width: this.width, height: this.height } = contentRect);
      this.version++;
      onResize();
    }).observe(canvas);
  }

  /** A clean context. */
  begin() {
    const { canvas } = this;
    const [width, height] = [this.width, this.height].map((at) =>
      Math.round(at * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    return Object.assign(context, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
    });
  }
}

const font = (size, weight = 600) => `${weight} ${size}px system-ui, sans-serif`;

/** A scrolling list of rows of one height, which builds only those that are in sight. */
class LongList {
  static MOST_ROWS = 100_000; // browsers limit an element's height
  #count = 0;
  #build;
  #sheet = el(".sheet");
  // Kept as they change: asking the browser for them in a frame would make it lay the page out.
  #top = 0;
  #height = 0;

  constructor(scroller, rowHeight) {
    Object.assign(this, { scroller, rowHeight });
    scroller.append(this.#sheet);
    const measure = () => {
      const moved = scroller.scrollTop !== this.#top || scroller.clientHeight !== this.#height;
      [this.#top, this.#height] = [scroller.scrollTop, scroller.clientHeight];
      if (moved) this.#draw();
    };
    scroller.addEventListener("scroll", measure);
    new ResizeObserver(measure).observe(scroller);
  }

  /**
   * `build(position)` makes a row, and `empty` is said when there is none. The row at `wanted`, if
   * one is given, is scrolled into sight.
   */
  show({ count, build, empty, wanted }) {
    this.#count = Math.min(count, LongList.MOST_ROWS);
    this.#build = build;
    this.#sheet.style.height = count ? `${this.#count * this.rowHeight}px` : "";
    const offset = wanted * this.rowHeight - this.#top;
    const astray = offset < 0 || offset + this.rowHeight > this.#height;
    if (astray) this.#top = Math.round(this.#top + offset - (this.#height - this.rowHeight) / 2);
    this.#top = Math.max(0, Math.min(this.#top, this.#count * this.rowHeight - this.#height));
    if (count) this.#draw();
    else fill(this.#sheet, note(empty));
    if (astray) this.scroller.scrollTop = this.#top;
  }

  #draw() {
    if (!this.#count) return;
    const end = Math.min(this.#count, Math.ceil((this.#top + this.#height) / this.rowHeight) + 1);
    const first = clamp(Math.floor(this.#top / this.rowHeight) - 1, 0, end);
    const rows = range(end, first).map((position) => {
      const row = this.#build(position);
      row.style.top = `${position * this.rowHeight}px`;
      row.style.height = `${this.rowHeight}px`;
      return row;
    });
    fill(this.#sheet, rows);
  }
}
