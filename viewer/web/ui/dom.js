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

const smallPicture = (...parts) => svg("svg", { class: "chip", viewBox: "-11 -11 22 22" }, parts);
const svgShape = (name, size, style) =>
  svg("path", { d: game.shapes[name], transform: `scale(${size})`, ...style });
const link = (words, onclick) => el("button.link", { onclick }, words);
const section = (title, ...children) => el("section", el("h3", title), children);
const note = (...words) => el("p.note", words);

function bar(share, colour) {
  const style = { width: `${100 * clamp(share || 0, 0, 1)}%`, background: colour ?? "" };
  return el("span.bar", el("span", { style }));
}

/** A table from lists of cells. The first cell of each row names it. */
function grid(name, head, rows) {
  const line = (tag) => (cells) => el("tr", ...cells.map((cell) => el(tag, [cell])));
  const parts = [head && el("thead", line("th")(head)), el("tbody", rows.map(line("td")))];
  return el(`table.${name}`, parts);
}

/** A scrolling list of rows of one height, which builds only those that are in sight. */
class LongList {
  static MOST_ROWS = 100_000; // browsers limit an element's height
  #count = 0;
  #build;
  #rows = el(".rows");
  // Kept as they change: asking the browser for them in a frame would make it lay the page out.
  #top = 0;
  #height = 0;

  constructor(scroller, rowHeight) {
    Object.assign(this, { scroller, rowHeight });
    scroller.append(this.#rows);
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
    this.#rows.style.height = count ? `${this.#count * this.rowHeight}px` : "";
    const offset = wanted * this.rowHeight - this.#top;
    const astray = offset < 0 || offset + this.rowHeight > this.#height;
    if (astray) this.#top = Math.round(this.#top + offset - (this.#height - this.rowHeight) / 2);
    this.#top = Math.max(0, Math.min(this.#top, this.#count * this.rowHeight - this.#height));
    if (count) this.#draw();
    else fill(this.#rows, note(empty));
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
    fill(this.#rows, rows);
  }
}
