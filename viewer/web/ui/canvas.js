// Drawing on a canvas.

const CENTRED = { textAlign: "center", textBaseline: "middle", lineJoin: "round" };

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
    return Object.assign(context, CENTRED);
  }
}

const font = (size, weight = 600) => `${weight} ${size}px system-ui, sans-serif`;

/** A path with a copy of one of `game.shapes` about each centre, scaled and turned. */
function shapesAt(name, centres, size, angle = 0) {
  const [cos, sin] = [size * Math.cos(angle), size * Math.sin(angle)];
  const [path, shape] = [new Path2D(), game.paths[name]];
  for (const [e, f] of centres) path.addPath(shape, { a: cos, b: sin, c: -sin, d: cos, e, f });
  return path;
}

const shapeAt = (name, { x = 0, y = 0, size, angle }) => shapesAt(name, [[x, y]], size, angle);

function lineThrough(...points) {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  return path;
}

/** Fill and stroke `path`, where `style` gives a colour for it. */
function paint(context, path, style) {
  Object.assign(context, style);
  if (style.fillStyle) context.fill(path);
  if (style.strokeStyle) context.stroke(path);
}

function drawLabel(context, text, x, y, colour, size = 11) {
  Object.assign(context, { fillStyle: colour, strokeStyle: game.theme.paper });
  Object.assign(context, { font: font(size, 700), lineWidth: size / 3.5 });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}
