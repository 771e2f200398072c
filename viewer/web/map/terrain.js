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

/** The land first, so that the territories can be kept to it, and then the fog behind it. */
function drawTerrain(context, camera, { land, cities, lookouts }) {
  const fog = lookouts && game.theme.fog;
  context.save();
  if (camera.scale < SHAPED_SCALE) drawPixels(context, camera, land);
  else drawTiles(context, camera, land);
  context.globalCompositeOperation = "source-atop";
  drawTerritories(context, camera, cities);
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
  for (const [terrain, own] of Map.groupBy(tiles, (tile) => land.at(tile))) {
    if (!terrain) continue;
    const centres = own.map((tile) => camera.centre(tile));
    const darker = (share) => blend(terrain.colour, game.theme.ink, share);
    const style = { fillStyle: terrain.colour, strokeStyle: darker(camera.scale < 9 ? 0 : 0.14) };
    paint(context, shapesAt("tile", centres, camera.scale), { ...style, lineWidth: 1 });
    if (camera.scale < SIGNED_SCALE) continue;
    const signs = shapesAt(terrain.sign, centres, camera.scale);
    paint(context, signs, { strokeStyle: darker(0.35), lineWidth: clamp(camera.scale / 36, 1, 2) });
  }
}

/** New land is pale, with a light edge, and fades to its own colour. */
function drawNewLand(context, camera, step) {
  const shown = store.view
    .newLand(step, NEW_LAND_STEPS)
    .filter(({ tile }) => camera.sees(tile, camera.scale));
  const style = { fillStyle: `${game.theme.paper}59`, strokeStyle: game.theme.paper };
  context.save();
  context.lineWidth = Math.min(2, camera.scale / 8);
  for (const [since, own] of Map.groupBy(shown, (one) => one.since)) {
    const centres = own.map(({ tile }) => camera.centre(tile));
    context.globalAlpha = 1 - (step - since) / NEW_LAND_STEPS;
    paint(context, shapesAt("tile", centres, camera.scale), style);
  }
  context.restore();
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
  const ink = { fill: "none", stroke: blend(colour, game.theme.ink, 0.5), "stroke-width": 1 / 20 };
  return smallPicture(svgShape("tile", 20, { fill: colour }), svgShape(sign, 20, ink));
}

const terrainWords = (terrain) => [named(terrain), el("small", terrain.effects.join("; "))];

function drawLegend() {
  const entry = (terrain) =>
    offerTip(el("li", swatch(terrain), spaced(terrain.name)), () => terrainWords(terrain));
  fill(byId("legend"), game.terrains.map(entry));
  byId("legend").hidden = !game.terrains.length;
}
