// Terrain: its tiles on the map, and its legend. A `Land` is what a view knows of it at one step.

const VOID = 0; // no land
const UNSEEN = 255;
const SHAPED_SCALE = 6; // pixels across a tile, from which tiles have their shape
const SIGNED_SCALE = 14; // and their signs
const NEW_LAND_STEPS = 20; // for how long new land is marked

/** `ground` has, by tile, VOID, UNSEEN, or 1 + the index of its terrain. */
class Land {
  constructor(ground) {
    this.ground = ground;
  }

  /** The terrain of a tile, if it has any that is known. */
  at(tile) {
    return game.terrains[this.ground[tile] - 1];
  }

  /** The tiles at the corners of a box round the known land; none if it is everywhere or nowhere. */
  corners() {
    let [west, north, east, south, count] = [Infinity, Infinity, 0, 0, 0];
    for (let tile = 0; tile < this.ground.length; tile++) {
      if (!this.at(tile)) continue;
      [west, east] = [Math.min(west, game.x(tile)), Math.max(east, game.x(tile))];
      [north, south] = [Math.min(north, game.y(tile)), game.y(tile)];
      count++;
    }
    return count % this.ground.length ? [game.tileAt(west, north), game.tileAt(east, south)] : [];
  }
}

/** The land first, so that the realms can be kept to it, and then the fog behind it. */
function drawTerrain(context, camera, { land, cities, lookouts }) {
  const fog = lookouts && game.theme.fog;
  context.save();
  if (camera.scale < SHAPED_SCALE) drawPixels(context, camera, land);
  else drawTiles(context, camera, land);
  context.globalCompositeOperation = "source-atop";
  drawRealms(context, camera, cities);
  Object.assign(context, { globalCompositeOperation: "destination-over", globalAlpha: 1 });
  const [left, top, width, height] = mapExtent(camera);
  const tip = (game.hexagonal * camera.scale) / 7; // of the first and last rows' points
  if (fog)
    Object.assign(context, { fillStyle: fog }).fillRect(left, top - tip, width, height + 2 * tip);
  context.restore();
}

function drawTiles(context, camera, land) {
  const { west, north, east, south } = visibleSpans(camera);
  const tiles = range(Math.min(south + 2, game.map_size), Math.max(0, north - 1)).flatMap((y) =>
    range(east + 1, west - 1).map((x) => game.tileAt(x, y)),
  );
  for (const [terrain, own] of groupBy(tiles, (tile) => land.at(tile))) {
    if (!terrain) continue;
    const centres = own.map((tile) => camera.centre(tile));
    const shapes = tileShapes(camera, centres);
    Object.assign(context, { fillStyle: terrain.colour }).fill(shapes);
    context.lineWidth = 1;
    context.strokeStyle = blend(terrain.colour, game.theme.ink, camera.scale < 9 ? 0 : 0.14);
    context.stroke(shapes);
    if (camera.scale < SIGNED_SCALE) continue;
    context.lineWidth = clamp(camera.scale / 36, 1, 2);
    context.strokeStyle = blend(terrain.colour, game.theme.ink, 0.35);
    context.stroke(strokesAt(centres, game.signs[terrain.sign], camera.scale));
  }
}

/** New land is pale, with a light edge, and fades to its own colour. */
function drawNewLand(context, camera, step) {
  const shown = store.view
    .newLand(step, NEW_LAND_STEPS)
    .filter(({ tile }) => camera.sees(tile, camera.scale));
  const { paper } = game.theme;
  context.save();
  Object.assign(context, { fillStyle: `${paper}59`, strokeStyle: paper });
  context.lineWidth = Math.min(2, camera.scale / 8);
  for (const [since, own] of groupBy(shown, (one) => one.since)) {
    const shapes = tileShapes(
      camera,
      own.map(({ tile }) => camera.centre(tile)),
    );
    context.globalAlpha = 1 - (step - since) / NEW_LAND_STEPS;
    context.fill(shapes);
    context.stroke(shapes);
  }
  context.restore();
}

const tileShapes = (camera, centres) =>
  strokesAt(centres, [[...game.tile_shape, game.tile_shape[0]]], camera.scale);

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

/** From afar, a picture with a pixel for each tile. It is made once for each land. */
function drawPixels(context, camera, land) {
  land.picture ??= pictureOf(land);
  context.imageSmoothingEnabled = camera.scale < 1;
  context.drawImage(land.picture, ...mapExtent(camera));
}

function pictureOf({ ground }) {
  const pixels = new ImageData(game.map_size, game.map_size);
  const colours = game.terrains.map(({ colour }) => [...channels(colour), 255]);
  ground.forEach((code, tile) => colours[code - 1] && pixels.data.set(colours[code - 1], 4 * tile));
  const picture = new OffscreenCanvas(game.map_size, game.map_size);
  picture.getContext("2d").putImageData(pixels, 0, 0);
  return picture;
}

function swatch({ colour, sign }) {
  const points = (stroke) => stroke.map(([x, y]) => `${20 * x},${20 * y}`).join(" ");
  const ink = { fill: "none", stroke: blend(colour, game.theme.ink, 0.5) };
  return svg(
    "svg",
    { class: "chip", viewBox: "-11 -11 22 22" },
    svg("polygon", { points: points(game.tile_shape), fill: colour }),
    game.signs[sign].map((stroke) => svg("polyline", { points: points(stroke), ...ink })),
  );
}

const terrainWords = (terrain) => [named(terrain), el("small", terrain.effects.join("; "))];

function drawLegend() {
  const entry = (terrain) =>
    offerTip(el("li", swatch(terrain), spaced(terrain.name)), () => terrainWords(terrain));
  fill(byId("legend"), game.terrains.map(entry));
  byId("legend").hidden = !game.terrains.length;
}
