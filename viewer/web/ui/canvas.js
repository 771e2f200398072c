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

/** Points about (0, 0), scaled by `size`, turned by `angle` and moved to (x, y). */
function outline(points, { x, y, size, angle = 0 }) {
  const [cos, sin] = [size * Math.cos(angle), size * Math.sin(angle)];
  return points.map(([ahead, side]) => [
    x + ahead * cos - side * sin,
    y + ahead * sin + side * cos,
  ]);
}

function traceLine(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

function tracePolygon(context, points) {
  traceLine(context, points);
  context.closePath();
}

function traceShape(context, shape, x, y, size) {
  if (shape !== "circle") return tracePolygon(context, outline(game.shapes[shape], { x, y, size }));
  context.beginPath();
  context.arc(x, y, size, 0, 2 * Math.PI);
}

/** A path with a copy of `strokes` about each centre. */
function strokesAt(centres, strokes, scale) {
  const path = new Path2D();
  for (const [left, top] of centres) {
    for (const stroke of strokes) {
      stroke.forEach(([x, y], at) =>
        path[at ? "lineTo" : "moveTo"](left + x * scale, top + y * scale),
      );
    }
  }
  return path;
}

/** Fill and stroke `path`, or else what was last traced, where `style` gives a colour for it. */
function paint(context, style, ...path) {
  Object.assign(context, style);
  if (style.fillStyle) context.fill(...path);
  if (style.strokeStyle) context.stroke(...path);
}

function drawLabel(context, text, x, y, colour, size = 11) {
  Object.assign(context, { fillStyle: colour, strokeStyle: game.theme.paper });
  Object.assign(context, { font: font(size, 700), lineWidth: size / 3.5 });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}
