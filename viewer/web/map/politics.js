// Politics on the map: bonds and flags of alliances, merchants, wonders, protection and words.

const SPEECH_STEPS = 8; // a word fades over so many
const MOST_BUBBLES = 12;

const bondsByScene = new WeakMap();

/** The shortest lines that join all of an alliance's members, among the cities that are shown. */
function bondsOf({ cities }, { alliances }) {
  const byOwner = Map.groupBy(cities, ({ owner }) => owner);
  return [...alliances.values()].flatMap((members) => {
    let apart = members.flatMap((member) =>
      (byOwner.get(member.player) ?? []).map(({ tile }) => ({ tile, member, gap: Infinity })),
    );
    const bonds = [];
    for (let next = apart[0]; next;) {
      const { member } = next;
      const newlyJoined = apart.filter((city) => city.member === member);
      apart = apart.filter((city) => city.member !== member);
      for (const city of apart) {
        const [x, y] = game.middle(city.tile);
        for (const from of newlyJoined) {
          const [fromX, fromY] = game.middle(from.tile);
          const gap = Math.hypot(x - fromX, y - fromY);
          if (gap < city.gap) Object.assign(city, { gap, from });
        }
      }
      next = apart.sort((a, b) => a.gap - b.gap)[0];
      if (next) bonds.push([next.from, next]);
    }
    return bonds;
  });
}

/** Under all else. A bond is broken into dashes while one of the two is under notice. */
function drawBonds(context, camera) {
  const { scene, politics } = store;
  if (!bondsByScene.has(scene)) bondsByScene.set(scene, bondsOf(scene, politics));
  const lineWidth = clamp(camera.scale / 5, 1.5, 9);
  context.save();
  for (const ends of bondsByScene.get(scene)) {
    const [{ member }] = ends;
    const leaving = ends.some((end) => end.member.leaves_second);
    context.globalAlpha = isFaint(member.player) ? 0.12 : 0.55;
    context.setLineDash(leaving ? [1.2 * lineWidth, lineWidth] : []);
    const line = lineThrough(...ends.map(({ tile }) => camera.centre(tile)));
    paint(context, line, { strokeStyle: allianceColour(member.alliance), lineWidth });
  }
  context.restore();
}

/** Call `draw(city, x, y, radius)` for each city on the screen, faded if the city is. */
function forEachCity(context, camera, draw) {
  for (const city of store.scene.cities.filter(({ tile }) => camera.sees(tile, camera.scale))) {
    context.globalAlpha = isFaint(city.owner) ? 0.4 : 1;
    draw(city, ...camera.centre(city.tile), cityRadius(city, camera.scale));
  }
  context.globalAlpha = 1;
}

/** Under the cities: protection, and wonders. */
function drawCityRings(context, camera) {
  const { protection, levels } = store.politics;
  forEachCity(context, camera, ({ tile, owner }, ...disc) => {
    if (protection.has(owner) && !showsDots(camera)) drawShield(context, ...disc);
    if (levels.has(tile)) drawWonder(context, ...disc, levels.get(tile));
  });
}

/** Over the cities: wonders' levels, loyalty, and each ally's flag on their northernmost. */
function drawCityTags(context, camera) {
  const { members, loyalty, levels } = store.politics;
  const unflagged = new Set(members.keys());
  if (!showsTags(camera)) return;
  forEachCity(context, camera, ({ tile, owner }, ...disc) => {
    if (levels.has(tile)) drawWonderLevel(context, ...disc, levels.get(tile));
    if (loyalty.has(tile)) drawLoyalty(context, ...disc, loyalty.get(tile));
    if (unflagged.delete(owner)) drawFlag(context, ...disc, members.get(owner));
  });
}

const showsTags = (camera) => !game.crowded || camera.scale >= BADGE_SCALE;

function drawShield(context, x, y, radius) {
  const ring = shapeAt("circle", { x, y, size: 1.3 * radius + 1.5 });
  paint(context, ring, { strokeStyle: game.theme.shield, lineWidth: clamp(radius / 6, 0.8, 2) });
}

/** A ring that fills with gold, clockwise from the top. */
function drawWonder(context, x, y, radius, level) {
  const { ink, paper } = game.theme;
  const width = clamp(radius / 3.5, 2, 6);
  const reach = Math.max(6, 1.2 * radius + width);
  const arc = (share, strokeStyle, lineWidth) => {
    const path = new Path2D();
    path.arc(x, y, reach, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    paint(context, path, { strokeStyle, lineWidth });
  };
  arc(1, ink, width + 2);
  arc(1, `${paper}40`, width);
  arc(level / game.wonder_levels, game.theme.wonder, width);
}

function drawWonderLevel(context, x, y, radius, level) {
  const { wonder: back, ink: front } = game.theme;
  const text = `${level}/${game.wonder_levels}`;
  context.font = font(10, 700);
  const width = context.measureText(text).width + 6;
  drawBadge(context, { text, back, front }, x - 1.2 * radius - width - 4, y - 5, width, 13);
}

/** A gauge to the city's right, which empties as conquerors come. */
function drawLoyalty(context, x, y, radius, loyalty) {
  const { ink, paper, battle } = game.theme;
  const [left, height] = [x + radius + 3, Math.max(10, 1.5 * radius)];
  const full = (height * loyalty) / game.full_loyalty;
  Object.assign(context, { fillStyle: paper, strokeStyle: ink, lineWidth: 1 });
  context.fillRect(left, y - height / 2, 4, height);
  context.fillStyle = battle;
  context.fillRect(left, y + height / 2 - full, 4, full);
  context.strokeRect(left, y - height / 2, 4, height);
}

function drawFlag(context, x, y, radius, { alliance, leaves_second }) {
  const [text, colours] = [allianceName(alliance), [allianceColour(alliance), game.theme.paper]];
  const [back, front] = leaves_second ? colours.reverse() : colours;
  const size = clamp(0.75 * radius, 8, 12);
  context.font = font(size, 700);
  const width = context.measureText(text).width + 0.5 * size;
  const [left, top] = [x - 0.6 * radius - width, y - 0.6 * radius - size];
  drawBadge(context, { text, back, front }, left, top, width, size + 2);
}

/** Where each shipment stands on the screen. */
function placeShipments(camera, time) {
  const now = game.secondAt(time);
  return store.view.politics.shipmentsUnderWay(time).map((shipment) => {
    const done = clamp((now - shipment.departure) / (shipment.arrival - shipment.departure), 0, 1);
    const mission = shipment.returning ? game.missions.return : NONE;
    const [[x, y], ...ahead] = wayAhead(camera, { ...shipment, mission }, done);
    return { shipment, x, y, ahead, size: clamp(camera.scale / 8, 1.5, 5.5) };
  });
}

/** A crate, which is hollow on the way home. Among many, only the selected get a route. */
function drawShipments(context, placed) {
  const { ink, paper } = game.theme;
  context.save();
  for (const { shipment, x, y, ahead, size } of placed) {
    const { owner, home, target, returning } = shipment;
    const shade = game.colour(owner, "shade");
    const selected = owner === store.focus || [home, target].includes(store.tile);
    context.globalAlpha = isFaint(owner) ? 0.25 : returning ? 0.7 : 1;
    if (!returning && (placed.length <= MANY_ARMIES || selected)) {
      context.setLineDash([1, 3]);
      const way = lineThrough(...ahead.toReversed(), [x, y]);
      paint(context, way, { strokeStyle: shade, lineWidth: 1 });
      context.setLineDash([]);
    }
    const style = returning
      ? { fillStyle: paper, strokeStyle: shade }
      : { fillStyle: game.colour(owner), strokeStyle: ink };
    const crate = shapeAt(size > 3 && !returning ? "crate" : "square", { x, y, size });
    paint(context, crate, { ...style, lineWidth: Math.min(1, size / 3) });
  }
  context.restore();
}

/** Each speaker's last word, over the city that it came from or else any of theirs that is shown. */
function drawSpeech(context, camera) {
  const { view, step, scene, focus } = store;
  const { said, told_allies } = game.kinds;
  const afar = game.crowded && !showsBadges(camera);
  if (afar && focus === NONE) return;
  const recent = view.politics.affairs(step, afar ? focus : NONE, step - SPEECH_STEPS);
  const spoken = Array.from(recent, (index) => view.politics.affair(index))
    .filter(({ kind }) => kind === said || kind === told_allies)
    .map((word) => {
      const isSpeakers = ({ tile, owner }) =>
        owner === word.player && [tile, NONE].includes(word.tile);
      return [word.player, { word, city: scene.cities.find(isSpeakers) }];
    })
    .filter(([, { city }]) => city && camera.sees(city.tile));
  for (const { word, city } of [...new Map(spoken).values()].slice(-MOST_BUBBLES)) {
    const [[x, y], radius] = [camera.centre(city.tile), cityRadius(city, camera.scale)];
    context.globalAlpha = 1 - ((step - word.step) / SPEECH_STEPS) ** 3;
    drawBubble(context, x + 0.6 * radius, y - 0.6 * radius, spaced(game.words[word.subject]));
  }
  context.globalAlpha = 1;
}

/** Its tail is at (x, y). */
function drawBubble(context, x, y, text) {
  const { ink, paper } = game.theme;
  context.font = `italic ${font(11, 500)}`;
  const width = Math.min(90, context.measureText(text).width);
  const bubble = new Path2D();
  bubble.roundRect(x, y - 17, width + 12, 17, [8, 8, 8, 0]);
  paint(context, bubble, { fillStyle: paper, strokeStyle: ink, lineWidth: 1 });
  context.fillStyle = ink;
  context.fillText(text, x + 6 + width / 2, y - 8, width);
}
