// The tint around each player's cities. It is only for show: the rules know no territory.
//
// A city's cell is a disc, less what lies nearer to another city.

const REALM_REACH = 1.9; // tiles
const CELL_CORNERS = 48;

/** @typedef {{x: number, y: number, inner: boolean}} Corner  `inner`: of the edge that follows */

let lastRealms = { owned: [], cells: new Map() };

/** @returns {Map<number, {tile: number, corners: Corner[]}[]>} the cells of each owner */
function realmsOf(cities) {
  const owned = cities.filter(({ owner }) => owner !== NONE);
  const before = lastRealms.owned;
  const kept = ({ tile, owner }, at) => tile === before[at].tile && owner === before[at].owner;
  if (owned.length !== before.length || !owned.every(kept)) {
    const owners = new Map(owned.map(({ tile, owner }) => [tile, owner]));
    const cells = owned.map(({ tile, owner }) => ({ tile, owner, corners: cellOf(tile, owners) }));
    lastRealms = { owned, cells: groupBy(cells, ({ owner }) => owner) };
  }
  return lastRealms.cells;
}

const DISC = range(CELL_CORNERS).map((corner) => {
  const angle = (2 * Math.PI * corner) / CELL_CORNERS;
  return { x: REALM_REACH * Math.cos(angle), y: REALM_REACH * Math.sin(angle), inner: false };
});

/** The offsets at which another city's disc overlaps, nearest first. */
const NEIGHBOURHOOD = range(4, -3)
  .flatMap((dx) => range(4, -3).map((dy) => [dx, dy]))
  .filter(([dx, dy]) => (dx || dy) && Math.hypot(dx, dy) < 2 * REALM_REACH)
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

/** The corners of a city's cell, in tiles from its middle. */
function cellOf(tile, owners) {
  const [x, y, owner] = [game.x(tile), game.y(tile), owners.get(tile)];
  let corners = DISC;
  let sides = 0; // once a city stands on all four, no other can cut the cell
  for (const [dx, dy] of NEIGHBOURHOOD) {
    const other = owners.get(game.tileAt(x + dx, y + dy));
    if (other === undefined) continue;
    corners = cut(corners, dx, dy, other === owner);
    if (dx * dx + dy * dy === 1 && ++sides === 4) break;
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

function drawRealms(context, camera, cities) {
  const { scale } = camera;
  context.lineWidth = scale > 20 ? 1.6 : 1;
  for (const [owner, cells] of realmsOf(cities)) {
    const [area, border] = [new Path2D(), new Path2D()];
    for (const { tile, corners } of cells.filter((cell) => camera.sees(cell.tile, 2 * scale))) {
      const [left, top] = camera.centre(tile);
      const points = corners.map(({ x, y }) => [left + x * scale, top + y * scale]);
      for (const path of [area, border]) path.moveTo(...points.at(-1));
      points.forEach(([x, y], at) => {
        area.lineTo(x, y);
        border[corners.at(at - 1).inner ? "moveTo" : "lineTo"](x, y);
      });
    }
    context.fillStyle = game.colour(owner);
    context.strokeStyle = game.crowded ? game.theme.ink : game.colour(owner, "shade");
    context.globalAlpha = isFaint(owner) ? 0.1 : game.crowded ? 0.36 : 0.27;
    context.fill(area);
    context.globalAlpha = isFaint(owner) ? 0.12 : game.crowded ? 0.4 : 0.65;
    context.stroke(border);
  }
}

/** In a crowd, the others fade so that the followed player can be found. */
const isFaint = (owner) =>
  game.crowded && store.viewer === NONE && ![NONE, owner].includes(store.chosen);
