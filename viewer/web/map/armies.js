// Armies, warnings of attacks, battles and captures on the map.

const BATTLE_STEPS = 6; // a battle's mark fades over so many
const TIMED_THREATS = 6; // so many of the soonest say when they land
const MANY_BATTLES = 60; // beyond so many recent ones, marks fade sooner
const MANY_ARMIES = 60; // beyond so many, routes are drawn only for what is selected

/** Where each army that is walking stands on the screen, and which way it faces. */
function placeArmies(camera, time) {
  const { stationed } = game.missions;
  const now = game.secondAt(time);
  return store.view
    .armies(time)
    .filter(({ mission }) => mission !== stationed)
    .map((army) => {
      const done = clamp((now - army.departure) / (army.arrival - army.departure), 0, 1);
      const [[x, y], ...ahead] = wayAhead(camera, army, done);
      const weight = Math.log10(1 + game.population(army.troops));
      return {
        army,
        x,
        y,
        ahead,
        angle: Math.atan2(ahead[0][1] - y, ahead[0][0] - x),
        size: clamp(camera.scale / (game.crowded ? 55 : 38), 0.4, 1.3) * (4.5 + 3.8 * weight),
      };
    });
}

/** On the screen: where an army is with this share of its leg behind it, and each turn to come. */
function wayAhead(camera, { home, target, mission, path }, done) {
  const out = path ?? [home, target].map((tile, share) => ({ tile, share }));
  const back = () => out.map(({ tile, share }) => ({ tile, share: 1 - share })).reverse();
  const stops = mission === game.missions.return ? back() : out;
  const next = clamp(
    countWhile(stops.length, (at) => stops[at].share <= done),
    1,
    stops.length - 1,
  );
  const [[fromX, fromY], ...ahead] = stops.slice(next - 1).map(({ tile }) => camera.centre(tile));
  const [before, after] = [stops[next - 1].share, stops[next].share];
  const part = (done - before) / (after - before) || 0;
  return [[fromX + part * (ahead[0][0] - fromX), fromY + part * (ahead[0][1] - fromY)], ...ahead];
}

/** Split the armies into those that get a route and those that are only part of a crowd. */
function sortArmies(camera, placed) {
  const inSight = placed.filter(({ x, y }) => camera.shows(x, y)).length;
  const followed = store.viewer === NONE && store.chosen !== NONE;
  const stands = ({ army, x, y }) =>
    placed.length <= MANY_ARMIES ||
    (inSight <= MANY_ARMIES && camera.shows(x, y)) ||
    (followed && [army.owner, army.warned].includes(store.chosen)) ||
    [army.home, army.target].includes(store.tile);
  return { near: placed.filter(stands), crowd: placed.filter((one) => !stands(one)) };
}

/** Many small armies at once: a simple dart each, paler for those going home. */
function drawCrowd(context, placed) {
  const ratio = devicePixelRatio;
  context.save();
  for (const { army, x, y, size, angle } of placed) {
    const [cos, sin] = [ratio * size * Math.cos(angle), ratio * size * Math.sin(angle)];
    context.setTransform(cos, sin, -sin, cos, ratio * x, ratio * y); // cheaper than a path for each
    context.globalAlpha =
      (isFaint(army.owner) ? 0.3 : 1) * (army.mission === game.missions.return ? 0.35 : 1);
    context.fillStyle = game.colour(army.owner, "shade");
    context.fill(game.paths.dart);
  }
  context.restore();
}

/** The way that is left: solid for an attack, dotted for a return, and dashed for all else. */
function drawRoute(context, { army, x, y, ahead, size }) {
  const { attack, return: homeward } = game.missions;
  context.save();
  context.globalAlpha = army.mission === attack ? 0.8 : 0.65;
  context.lineWidth = army.mission === attack ? Math.max(1.2, size / 4.5) : 1.4;
  context.setLineDash({ [attack]: [], [homeward]: [1.5, 4] }[army.mission] ?? [7, 4]);
  const way = lineThrough(...ahead.toReversed(), [x, y]);
  paint(context, way, { strokeStyle: game.colour(army.owner, "shade") });
  context.restore();
}

/** An arrow attacks, a double one raids, a hollow one is going home, and all else is a disc. */
function drawArmy(context, { army, x, y, size, angle }) {
  const { attack, return: homeward } = game.missions;
  const draw = (name, scale, style, ahead = 0) => {
    const centre = [x + ahead * size * Math.cos(angle), y + ahead * size * Math.sin(angle)];
    paint(context, shapesAt(name, [centre], scale * size, angle), style);
  };
  const solid = { fillStyle: game.colour(army.owner), strokeStyle: game.theme.ink, lineWidth: 1 };
  const hollow = { fillStyle: game.theme.paper, strokeStyle: game.colour(army.owner, "shade") };
  if (army.mission === homeward) draw("arrow", 1, { ...hollow, lineWidth: 1.6 });
  else if (army.mission !== attack) draw("circle", 0.65, solid);
  else if (army.raid) for (const ahead of [-0.55, 0.45]) draw("arrow", 0.8, solid, ahead);
  else draw("arrow", 1, solid);
}

/** Head counts, of conquests and then the largest first, wherever they cover nothing. */
function drawHeadCounts(context, camera, placed) {
  const taken = store.scene.cities
    .filter(({ tile }) => camera.sees(tile))
    .map(({ tile }) => [...camera.centre(tile), 0.6 * camera.scale]);
  const labels = placed
    .filter(({ army }) => army.mission !== game.missions.return)
    .map((one) => ({ ...one, crowned: !one.army.raid && game.hasConqueror(one.army.troops) }))
    .filter(({ crowned }) => (crowned && !game.crowded) || showsBadges(camera))
    .sort((a, b) => b.crowned - a.crowned || b.size - a.size);
  for (const { army, x, y, size, crowned } of labels.slice(0, MANY_ARMIES)) {
    const gap = size + 7;
    const isClear = ([left, top]) =>
      taken.every(([a, b, reach]) => Math.hypot(a - left, b - top) > reach + 8);
    const spot = [
      [x, y - gap],
      [x + gap + 6, y],
      [x - gap - 6, y],
      [x, y + gap],
    ].find(isClear);
    if (!spot) continue;
    taken.push([...spot, 12]);
    drawLabel(context, `${crowned ? "♛" : ""}${brief(sum(army.troops))}`, ...spot, game.theme.ink);
  }
}

/** A player is told an attack's source and arrival, and not where it is: so only its line. */
function placeThreats(camera, incoming) {
  return incoming.map((threat) => {
    const [fromX, fromY] = camera.centre(threat.home);
    const [toX, toY] = camera.centre(threat.target);
    const angle = Math.atan2(toY - fromY, toX - fromX);
    const gap = Math.max(10, 0.62 * camera.scale);
    const [x, y] = [toX - gap * Math.cos(angle), toY - gap * Math.sin(angle)];
    const line = lineThrough([x, y], [fromX, fromY]);
    return { threat, line, x, y, angle, size: clamp(camera.scale / 5, 5, 10) };
  });
}

function drawThreatLines(context, placed) {
  const { battle, paper } = game.theme;
  context.save();
  context.lineWidth = placed.length > 2 * TIMED_THREATS ? 1 : 2;
  const under = `${paper}b0`; // the dashes, to show them up on the fog
  for (const { line } of placed) paint(context, line, { strokeStyle: under });
  context.setLineDash([5, 4]);
  for (const { line } of placed) paint(context, line, { strokeStyle: battle });
  context.restore();
}

function drawThreat(context, placed) {
  const { battle: fillStyle, paper: strokeStyle } = game.theme;
  paint(context, shapeAt("arrow", placed), { fillStyle, strokeStyle, lineWidth: 1.2 });
}

/** When the soonest attacks land, beside their arrowheads. */
function drawCountdowns(context, placed) {
  const soonest = placed.toSorted((a, b) => a.threat.arrival - b.threat.arrival);
  const labelled = [];
  for (const { threat, x, y, angle } of soonest.slice(0, TIMED_THREATS)) {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [left, top] = [x - 36 * cos + 36 * sin, y - 20 * sin - 12 * cos];
    if (labelled.some(([a, b]) => Math.abs(a - left) < 70 && Math.abs(b - top) < 30)) continue;
    labelled.push([left, top]);
    drawLabel(context, due(threat.arrival), left, top, game.theme.battle);
  }
}

/** Under the cities: a burst for each recent battle, and a widening ring for each capture. */
function drawBattles(context, camera, time) {
  const now = game.secondAt(time);
  const battles = store.view.recentBattles(Math.floor(time), 2 * BATTLE_STEPS);
  const many = battles.length > MANY_BATTLES;
  for (const battle of battles) {
    const lasts = (BATTLE_STEPS * (battle.captured ? 2 : 1)) / (many ? 3 : 1);
    const age = (now - battle.second) / (lasts * game.step_seconds);
    if (age >= 1 || !camera.sees(battle.tile, camera.scale)) continue;
    if (showsDots(camera) && !battle.captured) continue;
    const [x, y] = camera.centre(battle.tile);
    const radius = Math.max(5, (game.crowded ? 0.48 : 0.8) * camera.scale);
    context.globalAlpha = (1 - age) * (many && !battle.captured ? 0.55 : 0.95);
    if (battle.captured) drawRing(context, x, y, radius * (1 + age), game.colour(battle.attacker));
    drawBurst(context, x, y, radius * (0.9 + 0.2 * age), battle.won);
  }
  context.globalAlpha = 1;
}

function drawBurst(context, x, y, size, filled) {
  const { battle, paper } = game.theme;
  const hollow = { fillStyle: paper, strokeStyle: battle, lineWidth: 1.5 };
  paint(context, shapeAt("burst", { x, y, size }), filled ? { fillStyle: battle } : hollow);
}

function drawRing(context, x, y, radius, colour) {
  const ring = shapeAt("circle", { x, y, size: 1.15 * radius });
  paint(context, ring, { strokeStyle: game.theme.ink, lineWidth: 1.5 + radius / 10 });
  paint(context, ring, { strokeStyle: colour, lineWidth: radius / 10 });
}
