// The tint around each player's cities. It is only for show: the rules know no territory.
//
// A city's cell is a disc, less what lies nearer to another city.

const TERRITORY_REACH = 1.9; // tiles
const CELL_CORNERS = 48;
const TERRITORY_SCALE = 5; // pixels across a tile, below which there is no room for a tint

/** @typedef {{x: number, y: number, inner: boolean}} Corner  `inner`: of the edge that follows */

let lastTerritories = { owned: [], sides: [], cells: new Map() };

/** @returns {Map<number, {tile: number, corners?: Corner[]}[]>} each owner's cells, cut when drawn */
function territoriesOf(cities) {
  const owned = cities.filter(({ owner }) => owner !== NONE);
  const sides = owned.map(({ owner }) => tintedAlliance(owner) ?? NONE - owner);
  const before = lastTerritories.owned;
  const kept = ({ tile, owner }, at) =>
    tile === before[at].tile &&
    owner === before[at].owner &&
    sides[at] === lastTerritories.sides[at];
  if (owned.length !== before.length || !owned.every(kept)) {
    const owners = new Map(owned.map(({ tile }, at) => [tile, sides[at]]));
    const cells = owned.map(({ tile, owner }) => ({ tile, owner, owners }));
    lastTerritories = { owned, sides, cells: Map.groupBy(cells, ({ owner }) => owner) };
  }
  return lastTerritories.cells;
}

const DISC = range(CELL_CORNERS).map((corner) => {
  const angle = (2 * Math.PI * corner) / CELL_CORNERS;
  return {
    x: TERRITORY_REACH * Math.cos(angle),
    y: TERRITORY_REACH * Math.sin(angle),
    inner: false,
  };
});

/** The offsets at which another city's disc may overlap, nearest first. */
const NEIGHBOURHOOD = range(5, -4)
  .flatMap((dx) => range(5, -4).map((dy) => [dx, dy]))
  .filter(([dx, dy]) => (dx || dy) && Math.hypot(dx, dy) < 2 * TERRITORY_REACH + 1)
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

/** The corners of a city's cell, in tiles from its middle. */
function cellOf(tile, owners) {
  const [x, y, middle, owner] = [game.x(tile), game.y(tile), game.middle(tile), owners.get(tile)];
  let corners = DISC;
  let sides = 0; // once a city stands on all four of a square, no other can cut the cell
  for (const [dx, dy] of NEIGHBOURHOOD) {
    const near = game.tileAt(x + dx, y + dy);
    if (!owners.has(near)) continue;
    const [right, down] = game.middle(near).map((at, axis) => at - middle[axis]);
    corners = cut(corners, right, down, owners.get(near) === owner);
    if (!game.hexagonal && dx * dx + dy * dy === 1 && ++sides === 4) break;
  }
  return corners;
}

/** What is left of a convex cell on this side of the line halfway to (dx, dy). */
function cut(corners, dx, dy, inner) {
  const beyond = ({ x, y }) => x * dx + y * dy - (dx * dx + dy * dy) / 2;
  if (corners.every((corner) => beyond(corner) <= 0)) return corners;
  const kept = [];
  corners.forEach((from, at) => {
    const to = corners[(at + 1) % corners.length];
    const [start, end] = [beyond(from), beyond(to)];
    if (start <= 0) kept.push(from);
    if (start <= 0 === end <= 0) return;
    const share = start / (start - end);
    const [x, y] = [from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)];
    kept.push({ x, y, inner: start <= 0 ? inner : from.inner });
  });
  return kept;
}

function drawTerritories(context, camera, cities) {
  const { scale } = camera;
  if (scale < TERRITORY_SCALE) return;
  const tint = game.terrains.length ? 0.3 : 1; // terrain's own colours have to show through
  context.lineWidth = scale > 20 ? 1.6 / Math.sqrt(tint) : 1;
  for (const [owner, cells] of territoriesOf(cities)) {
    const [area, border] = [new Path2D(), new Path2D()];
    for (const cell of cells.filter(({ tile }) => camera.sees(tile, 2 * scale))) {
      const corners = (cell.corners ??= cellOf(cell.tile, cell.owners));
      const [left, top] = camera.centre(cell.tile);
      const points = corners.map(({ x, y }) => [left + x * scale, top + y * scale]);
      for (const path of [area, border]) path.moveTo(...points.at(-1));
      points.forEach(([x, y], at) => {
        area.lineTo(x, y);
        border[corners.at(at - 1).inner ? "moveTo" : "lineTo"](x, y);
      });
    }
    context.fillStyle = tintOf(owner);
    context.strokeStyle = game.crowded ? game.theme.ink : game.colour(owner, "shade");
    context.globalAlpha = tint * (isFaint(owner) ? 0.1 : game.crowded ? 0.36 : 0.27);
    context.fill(area);
    context.globalAlpha = isFaint(owner) ? 0.12 : game.crowded ? 0.4 : 0.65;
    context.stroke(border);
  }
}

/** A crowd's colours repeat, so there the land shows alliances, with no borders within them. */
const tintsAlliances = () => game.crowded && game.has_alliances;
const tintedAlliance = (owner) =>
  tintsAlliances() ? store.politics.members.get(owner)?.alliance : undefined;

function tintOf(owner) {
  const alliance = tintedAlliance(owner);
  if (alliance !== undefined) return allianceColour(alliance);
  return tintsAlliances() ? game.theme.land : game.colour(owner);
}

/** In a crowd, the others fade so that the followed player and their allies can be found. */
const isFaint = (owner) =>
  game.crowded &&
  store.viewer === NONE &&
  store.chosen !== NONE &&
  !store.view.politics.areAllied(owner, store.chosen, store.step);
