// What stands round every screen: the stock, the clock, the banner and the map's labels.

const PACES = [0.125, 0.25, 0.5, 1, 2, 5, 10]; // steps in a real second

function stockBar() {
  const { city, state } = store;
  if (!city) return null;
  const gauge = (key, icon, name, amount, most, extra) =>
    el(
      ".gauge",
      { title: `${spaced(name)}: ${whole(amount)} of ${whole(most)}`, data: { key } },
      el("span", icon, el("b", brief(amount)), el("small", extra)),
      bar(amount / most, amount >= most ? "var(--warning)" : "var(--accent)"),
    );
  const choices = state.cities.map((one) => [tileOf(one.place), plainCityName(one.place)]);
  const choose = (tile) => ((store.city = store.view.known.get(Number(tile))), app.redraw());
  return [
    choices.length > 1 && menu("city", choices, tileOf(city.place), choose, "Your city"),
    game.resources.map((name) => {
      const rate = ` +${brief(city.income[name])}/h`;
      return gauge(
        name,
        resourceIcon(name),
        name,
        store.stockOf(city, name),
        city.storage[name],
        rate,
      );
    }),
    gauge(
      "population",
      el("span.icon", "👥"),
      "population",
      city.population,
      city.housing,
      ` of ${city.housing}`,
    ),
  ];
}

const setClock = (changes) =>
  attempt("clock", () => api.call("PUT", app.about.local ? "clock" : "admin/clock", changes));
const skip = (to) => attempt("skip", () => api.postOnce("clock/skip", { to }));

function clockBar() {
  const { paused, speed, over, second } = app.clock;
  const { steps } = game.scenario.ending;
  const now = store?.step ?? second;
  const left = steps && `${duration(Math.max(0, steps * game.step_seconds - now))} left`;
  const turn = paused ? "paused" : `next turn in ${Math.ceil(app.secondsToRound)}s`;
  const beneath = over ? "over" : app.about.local ? left : `×${speed} · ${turn}`;
  const time = el(
    ".time",
    { title: `The game's time. ${left || ""}` },
    el("b", duration(now)),
    el("small", beneath),
  );
  if (!app.about.local || over) return time;
  const control = (key, label, sign, onclick) =>
    el("button.round", { ariaLabel: label, title: label, onclick, data: { key } }, smallSign(sign));
  const speeds = [...new Set([...PACES.map((pace) => pace * game.step_seconds), speed])];
  const choices = speeds.sort((a, b) => a - b).map((one) => [one, `×${one}`]);
  return [
    time,
    control("pause", paused ? "Play (P)" : "Pause (P)", paused ? "play" : "pause", togglePause),
    control("turn", "Wait one turn (W)", "turn", () => skip("turn")),
    control("event", "Skip to the next event (N)", "event", () => skip("event")),
    menu("speed", choices, speed, changeSpeed, "Speed"),
  ];
}

function changeSpeed(speed) {
  document.activeElement.blur(); // or the menu would take the keys
  setClock({ speed: Number(speed) });
}

const togglePause = () => setClock({ paused: !app.clock.paused });

const SIGNS = {
  play: "M4.5 2.5v11L14 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  turn: "M6 3L4.7 4.3 8.4 8l-3.7 3.7L6 13l5-5z",
  event: "M11 3h2v10h-2zM3 3v10l7.5-5z",
  home: "M8 2l7 6h-2v6H9.5v-4h-3v4H3V8H1z",
};
const smallSign = (name) => svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: SIGNS[name] }));

/** The one thing that most needs saying: [kind, words, a button's words, its work]. */
function bannerParts() {
  const state = store?.state;
  if (app.trouble) return ["bad", app.trouble];
  if (!state) return null;
  if (state.result) return ["", resultTitle(), "Result", () => app.show("result")];
  if (app.me.faults.length) return ["bad", sentence(app.me.faults[0])];
  const [first, ...more] = store.scene.incoming;
  if (first) {
    const others = more.length ? `, and ${more.length} more after it` : "";
    const words = [
      "An attack reaches ",
      cityName(placeOf(first.target)),
      ` ${due(first.arrival)}${others}.`,
    ];
    return ["bad", words, "Show", () => app.show("army")];
  }
  if (state.caretaker)
    return ["", "A bot is playing your seat.", "Take it back", () => setCaretaker(false)];
  if (!store.city) return ["", "You have no city now, so you can only wait."];
  if (!app.about.local && app.clock.paused)
    return ["", "The world is paused. Orders wait until it goes on."];
  return ["", ...nextStep()];
}

function banner() {
  const [kind, words, action, onclick] = bannerParts() ?? [];
  const control = action && el("button.action.small", { onclick }, action);
  return words && el(kind ? `p.${kind}` : "p", el("span", words), control);
}

function zoomButtons({ camera }) {
  const home = () => store.city && camera.fit([tileOf(store.city.place)], 5);
  const control = (label, sign, onclick) =>
    el("button.round", { ariaLabel: label, title: label, onclick }, sign);
  return [
    control("Zoom in", "+", () => camera.zoom(1.5)),
    control("Zoom out", "−", () => camera.zoom(1 / 1.5)),
    control("Go to your city", smallSign("home"), () => (home(), (camera.moved = true))),
  ];
}

/** The player's own cities first, and then others, wherever a name covers no other. */
function drawCityNames(context, camera) {
  const { player, city_names } = store.state;
  const isOwn = ({ owner }) => owner === player;
  const shown = store.scene.cities.filter(({ tile, owner }) => owner !== NONE && camera.sees(tile));
  const taken = [];
  for (const city of shown.sort((a, b) => isOwn(b) - isOwn(a))) {
    const own = isOwn(city);
    const holder = own ? "You" : game.players[city.owner].name;
    const name = city_names[placeOf(city.tile).join()] ?? holder;
    const [[x, y], radius] = [camera.centre(city.tile), cityRadius(city, camera.scale)];
    if (own && game.crowded) drawRing(context, x, y, radius + 3, game.theme.wonder);
    const reach = 4 * name.length;
    const covers = (one) => Math.abs(one.x - x) < one.reach + reach && Math.abs(one.y - y) < 16;
    const beneathAnother = store.view.known.has(city.tile - game.map_size);
    if (!(own || showsBadges(camera)) || beneathAnother || taken.some(covers)) continue;
    taken.push({ x, y, reach });
    drawLabel(context, name, x, y - radius - 11, game.theme.ink, own ? 13 : 11);
  }
}
