// Which part of the map is on the screen, and moving it by mouse, wheel and fingers.

const MOST_PIXELS = 160; // across a tile
const CLICK_SLACK = 5; // pixels that a pointer may stray and still click

/** The point (x, y), in tiles from the map's corner, is in the middle of the surface. */
class Camera {
  x = 0;
  y = 0;
  scale = 1; // pixels across a tile
  moved = false; // by the user, since the last fit

  constructor(surface, onChange) {
    Object.assign(this, { surface, onChange });
  }

  screenX(x) {
    return (x - this.x) * this.scale + this.surface.width / 2;
  }

  screenY(y) {
    return (y - this.y) * this.scale + this.surface.height / 2;
  }

  /** Where the middle of a tile is on the surface. */
  centre(tile) {
    const [x, y] = game.middle(tile);
    return [this.screenX(x), this.screenY(y)];
  }

  /** The point of the map, in tiles, that is at this point of the surface. */
  under(left, top) {
    const { width, height } = this.surface;
    return [this.x + (left - width / 2) / this.scale, this.y + (top - height / 2) / this.scale];
  }

  sees(tile, margin = 0) {
    return this.shows(...this.centre(tile), margin);
  }

  shows(left, top, margin = 0) {
    const { width, height } = this.surface;
    return left > -margin && top > -margin && left < width + margin && top < height + margin;
  }

  /** Show these tiles, with `margin` tiles of the map around them. */
  fit(tiles, margin) {
    const middles = tiles.map((tile) => game.middle(tile));
    const [[west, east], [north, south]] = [game.width, game.height].map((most, axis) => {
      const along = middles.map((middle) => middle[axis]);
      return [smallest(along) - 0.5 - margin, largest(along) + 0.5 + margin].map((at) =>
        clamp(at, 0, most),
      );
    });
    const { width, height } = this.surface;
    const frame = width < 500 ? 12 : 44; // room for the rulers
    this.scale = Math.min((width - frame) / (east - west), (height - frame) / (south - north));
    this.#moveTo((west + east) / 2, (north + south) / 2);
    this.moved = false;
  }

  /** Bring a tile into sight, if it is not. */
  reveal(tile) {
    if (!this.sees(tile, -20)) this.#moveTo(...game.middle(tile));
  }

  pan(right, down) {
    this.#moveTo(this.x - right / this.scale, this.y - down / this.scale);
  }

  /** Zoom about a point of the surface, which stays where it is. */
  zoom(factor, left = this.surface.width / 2, top = this.surface.height / 2) {
    const [x, y] = this.under(left, top);
    const least = (0.7 * Math.min(this.surface.width, this.surface.height)) / game.map_size;
    const before = this.scale;
    this.scale = clamp(before * factor, least, Math.max(least, before, MOST_PIXELS));
    const shrink = before / this.scale;
    this.#moveTo(x + (this.x - x) * shrink, y + (this.y - y) * shrink);
  }

  #moveTo(x, y) {
    [this.x, this.y] = [clamp(x, 0, game.width), clamp(y, 0, game.height)];
    this.moved = true;
    this.onChange();
  }
}

/** One pointer drags or clicks, and two pinch. `onHover` gets the events of one that is not down. */
function followGestures(camera, { onClick, onHover }) {
  const { canvas } = camera.surface;
  const down = new Map();
  let travelled = 0;

  const grip = () => {
    const [[x, y], [otherX, otherY] = [x, y]] = down.values();
    return { x: (x + otherX) / 2, y: (y + otherY) / 2, spread: Math.hypot(x - otherX, y - otherY) };
  };

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    travelled = down.size ? Infinity : 0;
    down.set(event.pointerId, [event.offsetX, event.offsetY]);
  };
  canvas.onpointermove = (event) => {
    if (!down.has(event.pointerId)) return onHover(event);
    const before = grip();
    down.set(event.pointerId, [event.offsetX, event.offsetY]);
    const { x, y, spread } = grip();
    travelled += Math.hypot(x - before.x, y - before.y);
    camera.pan(x - before.x, y - before.y);
    if (spread && before.spread) camera.zoom(spread / before.spread, x, y);
  };
  canvas.onpointerup = (event) => {
    if (down.delete(event.pointerId) && travelled < CLICK_SLACK) onClick(event);
  };
  canvas.onpointercancel = (event) => down.delete(event.pointerId);
  canvas.onpointerleave = leaveTip;
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    const pace = event.ctrlKey ? 0.01 : 0.002; // a pinch on a touchpad comes with ctrlKey
    camera.zoom(Math.exp(-pixels * pace), event.offsetX, event.offsetY);
  };
}
