// The ground of a map without terrain, and any map's rulers.

function drawLand(context, camera, scene) {
  const { theme } = game;
  const extent = mapExtent(camera);
  context.save();
  context.rect(...extent);
  context.clip();
  if (scene.lookouts && (game.sight !== null || !scene.lookouts.length)) {
    context.fillStyle = theme.fog;
    context.fillRect(...extent);
    drawGrid(context, camera, "#ffffff0d");
    context.clip(sightPath(camera, scene.lookouts));
  }
  context.fillStyle = theme.land;
  context.fillRect(...extent);
  drawGrid(context, camera, theme.grid);
  drawTufts(context, camera);
  drawTerritories(context, camera, scene.cities);
  context.restore();
}

/** Its left, top, width and height on the screen. */
function mapExtent(camera) {
  const { scale } = camera;
  return [camera.screenX(0), camera.screenY(0), game.width * scale, game.height * scale];
}

/** The first and last column or row that is on the screen. */
function visibleSpans(camera) {
  const within = (at) => clamp(Math.floor(at), 0, game.map_size - 1);
  const cell = ([x, y]) => [within(x), within(y / game.row_height)];
  const [west, north] = cell(camera.under(0, 0));
  const [east, south] = cell(camera.under(camera.surface.width, camera.surface.height));
  return { west, north, east, south };
}

function drawGrid(context, camera, colour) {
  if (camera.scale < 9) return;
  const { west, north, east, south } = visibleSpans(camera);
  const [left, top] = [camera.screenX(west), camera.screenY(north)];
  const [width, height] = [camera.screenX(east + 1) - left, camera.screenY(south + 1) - top];
  context.fillStyle = colour;
  for (let x = west + 1; x <= east; x++)
    context.fillRect(Math.round(camera.screenX(x)), top, 1, height);
  for (let y = north + 1; y <= south; y++)
    context.fillRect(left, Math.round(camera.screenY(y)), width, 1);
}

/** The tiles in sight, as a strip for each row of each lookout's circle. */
function sightPath(camera, lookouts) {
  const path = new Path2D();
  const { north, south } = visibleSpans(camera);
  const [left, top] = [(x) => Math.round(camera.screenX(x)), (y) => Math.round(camera.screenY(y))];
  for (const tile of lookouts) {
    for (let y = north; y <= south; y++) {
      const reach = Math.floor(Math.sqrt(game.sight ** 2 - (y - game.y(tile)) ** 2));
      const [from, to] = [left(game.x(tile) - reach), left(game.x(tile) + reach + 1)];
      if (reach >= 0) path.rect(from, top(y), to - from, top(y + 1) - top(y));
    }
  }
  return path;
}

/** Tufts of grass on some tiles, always the same ones. All land is alike to the rules. */
function drawTufts(context, camera) {
  if (camera.scale < 16) return;
  const { west, north, east, south } = visibleSpans(camera);
  const spots = [];
  for (let y = north; y <= south; y++) {
    for (let x = west; x <= east; x++) {
      const [luck, right, down] = [1, 2, 3].map((seed) => scatter(x, y, seed));
      if (luck > 0.22) continue;
      spots.push([camera.screenX(x + 0.2 + 0.6 * right), camera.screenY(y + 0.3 + 0.5 * down)]);
    }
  }
  const tufts = shapesAt("tuft", spots, camera.scale / 11);
  paint(context, tufts, { strokeStyle: "#b6c096", lineWidth: 1, lineCap: "round" });
}

/** A number from 0 to 1 that looks random. */
const scatter = (x, y, seed) => Math.abs(Math.sin(x * 41.3 + y * 97.7 + seed * 13.9) * 9871) % 1;

/** Numbers along the north and west edges, of the map or else of the screen. */
function drawRulers(context, camera) {
  const { west, north, east, south } = visibleSpans(camera);
  const every =
    [1, 2, 5, 10, 20, 50, 100, 200, 500].find((gap) => gap * camera.scale >= 30) ?? 1000;
  const left = camera.screenX(0) - 11;
  const top = camera.screenY(0) - 9 - (game.hexagonal * camera.scale) / 7;
  const write = (number, x, y, onLand) => {
    context.fillStyle = onLand && !game.terrains.length ? "#6b7263" : "#8792a3";
    if (number % every === 0) context.fillText(number, x, y);
  };
  context.font = font(10, 500);
  for (let x = west; x <= east; x++) {
    write(x, camera.screenX(x + 0.5), Math.max(top, top < 6 ? top + 18 : 0, 9), top < 6);
  }
  for (let y = north; y <= south; y++) {
    const x = left < 6 ? Math.max(left + 20, 14) : Math.max(left, 9);
    write(y, x, camera.screenY((y + 0.5) * game.row_height), left < 6);
  }
}
