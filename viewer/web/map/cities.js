// Cities and event tiles on the map.

const BADGE_SCALE = 27; // pixels across a tile, from which cities carry their figures
const DOT_SCALE = 5; // and below which they are only dots

/** A city grows with its points, ever more slowly. The scale is the rules', not this game's. */
function cityRadius({ owner, points }, scale) {
  const grown = owner === NONE ? 0.25 : points / (points + game.most_points / 6);
  return Math.max(2, scale * (game.crowded ? 0.15 + 0.18 * grown : 0.24 + 0.42 * grown));
}

function drawCities(context, camera, scene) {
  const shown = scene.cities.filter(({ tile }) => camera.sees(tile, camera.scale));
  const ratio = devicePixelRatio;
  if (showsDots(camera)) return drawDots(context, camera, shown);
  for (const city of shown) {
    const [x, y] = camera.centre(city.tile);
    const radius = Math.round(2 * cityRadius(city, camera.scale)) / 2;
    const sprite = citySprite(city.owner, city.nation, city.event, radius, ratio);
    const [left, top] = [x, y].map((at) => Math.round(at * ratio - sprite.width / 2) / ratio);
    context.globalAlpha = isFaint(city.owner) ? 0.4 : 1;
    context.drawImage(sprite, left, top, sprite.width / ratio, sprite.height / ratio);
  }
  context.globalAlpha = 1;
  if (showsBadges(camera)) for (const city of shown) drawBadges(context, camera, city);
  drawInactive(context, camera, shown, scene.standings);
}

function drawDots(context, camera, cities) {
  const size = Math.max(2, camera.scale);
  for (const { tile, owner } of cities) {
    const [x, y] = camera.centre(tile);
    context.globalAlpha = isFaint(owner) ? 0.25 : 1;
    context.fillStyle = game.colour(owner);
    context.fillRect(x - size / 2, y - size / 2, size, size);
  }
  context.globalAlpha = 1;
}

/** A "z" by each city of an inactive player. */
function drawInactive(context, camera, cities, standings) {
  const inactive = new Set(standings.filter((row) => row.inactive).map((row) => row.player));
  for (const city of cities.filter(({ owner }) => inactive.has(owner))) {
    const [[x, y], radius] = [camera.centre(city.tile), cityRadius(city, camera.scale)];
    drawLabel(context, "z", x + radius, y - radius, game.theme.ink, clamp(1.1 * radius, 8, 16));
  }
}

/** From so far, a crowd's armies and battles would bury its cities, and are left out. */
const showsDots = (camera) => game.crowded && camera.scale < DOT_SCALE;
const showsBadges = (camera) => camera.scale >= BADGE_SCALE * (game.crowded ? 2.2 : 1);

/** In a crowd, each seat's number stands once, over the city nearest the middle of its territory. */
function drawSeatNumbers(context, camera, scene) {
  for (const [owner, cells] of territoriesOf(scene.cities)) {
    if (showsDots(camera) && owner !== store.focus) continue;
    const spots = cells
      .filter(({ tile }) => camera.sees(tile))
      .map(({ tile }) => camera.centre(tile));
    if (!spots.length || isFaint(owner)) continue;
    const middle = [0, 1].map((axis) => sum(spots.map((spot) => spot[axis])) / spots.length);
    const astray = ([x, y]) => Math.hypot(x - middle[0], y - middle[1]);
    const [x, y] = spots.reduce((best, spot) => (astray(spot) < astray(best) ? spot : best));
    const space = camera.scale * (0.3 + 0.1 * Math.sqrt(spots.length));
    const size = Math.round(clamp(space, 8, 26));
    if (space < 4 && owner !== store.focus) continue;
    drawLabel(context, game.players[owner].label, x, y - 0.48 * camera.scale, game.theme.ink, size);
  }
}

/** A city's picture. Copying one is far quicker than drawing its outline and text again. */
const citySprite = remembered((owner, nation, event, radius, ratio) => {
  const size = 2 * Math.ceil((1.6 * radius + 3) * ratio);
  const sprite = new OffscreenCanvas(size, size);
  const context = sprite.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, size / 2, size / 2);
  Object.assign(context, CENTRED);
  if (owner === NONE) paintEvent(context, game.events[event], radius);
  else paintCity(context, game.players[owner], game.nations[nation], radius);
  return sprite;
}, 2000);

function paintEvent(context, { icon }, radius) {
  context.fillStyle = game.theme.event;
  if (radius >= 6) return paintText(context, icon, 1.7 * radius, 2.8 * radius);
  context.fill(shapeAt("triangle", { size: 0.6 * radius }));
}

function paintCity(context, player, { icon }, radius) {
  const { theme } = game;
  const disc = (fillStyle, size) => paint(context, shapeAt("circle", { size }), { fillStyle });
  const mark = (y, style) => paint(context, shapeAt(player.shape, { y, size: radius }), style);
  const lineWidth = clamp(radius / 10, 0.7, 1.6);
  mark(Math.min(2, radius / 6), { fillStyle: "#0004" });
  mark(0, { fillStyle: player.colour, strokeStyle: theme.ink, lineWidth });
  if (player.hollow) disc(theme.paper, radius * (radius < 8.5 ? 0.45 : 0.7));
  if (icon && !game.crowded && radius >= 8) {
    disc(theme.paper, 0.64 * radius);
    context.fillStyle = theme.ink;
    paintText(context, icon, 0.84 * radius, 1.3 * radius);
  } else if (radius >= (game.crowded ? 8.5 : 6)) {
    context.fillStyle = inkOn(player);
    paintText(context, player.label, Math.max(8, radius), 1.5 * radius);
  }
}

function paintText(context, text, size, width) {
  context.font = font(size, 700);
  context.fillText(text, 0, 0.06 * size, width);
}

/** Under a city: its points on a light badge, and its defenders on a dark one. */
function drawBadges(context, camera, city) {
  const { ink, paper } = game.theme;
  const [x, y] = camera.centre(city.tile);
  const defenders = store.view.defenders(city, store.step);
  const badges = present([
    city.owner !== NONE && { text: brief(city.points), back: paper, front: ink },
    defenders > 0 && { text: brief(defenders), back: ink, front: paper },
  ]);
  const size = clamp(camera.scale / 4, 8.5, 13);
  context.font = font(size);
  const widths = badges.map(({ text }) => context.measureText(text).width + 0.6 * size);
  const top = y + Math.min(cityRadius(city, camera.scale) - 2, 0.5 * camera.scale - size / 2);
  let left = x - sum(widths) / 2;
  badges.forEach((badge, at) => {
    drawBadge(context, badge, left, top, widths[at], size + 3);
    left += widths[at];
  });
}

function drawBadge(context, { text, back, front }, left, top, width, height) {
  const box = new Path2D();
  box.roundRect(left, top, width, height, 3);
  paint(context, box, { fillStyle: back, strokeStyle: game.theme.ink, lineWidth: 0.8 });
  context.fillStyle = front;
  context.fillText(text, left + width / 2, top + height / 2 + 0.5);
}

/** Corner brackets round a tile. */
function drawBrackets(context, camera, tile) {
  const reach = Math.max(9, (game.crowded ? 0.52 : 0.78) * camera.scale);
  const path = shapesAt("brackets", [camera.centre(tile)], reach);
  paint(context, path, { strokeStyle: game.theme.paper, lineWidth: 5, lineCap: "round" });
  paint(context, path, { strokeStyle: game.theme.ink, lineWidth: 2.5 });
}
