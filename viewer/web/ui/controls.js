// Playback, the buttons and the keys.

const PAN_PIXELS = 80;
const ZOOM_FACTOR = 1.4;

function togglePlay() {
  const time = store.step === game.steps ? 0 : store.time;
  store.set(store.playing ? { playing: false } : { playing: true, time });
}

/** Move the clock on by the real time that has passed. A hidden tab does not catch up. */
function advance(milliseconds) {
  const time = store.time + (store.speed * Math.min(milliseconds, 250)) / 1000;
  store.set({ time, playing: time < game.steps });
}

function changeSpeed(direction) {
  store.set({ speed: SPEEDS[SPEEDS.indexOf(store.speed) + direction] ?? store.speed });
}

/** Between the whole world and the followed player's knowledge, or else each player's in turn. */
function switchView() {
  const { viewer, chosen } = store;
  if (chosen !== NONE) store.set({ viewer: viewer === NONE ? chosen : NONE });
  else store.set({ viewer: viewer + 1 < game.players.length ? viewer + 1 : NONE });
}

function selectNextCity() {
  const { cities } = store.scene;
  const own = cities.filter(({ owner }) => owner === store.focus && owner !== NONE);
  const among = own.length && game.crowded ? own : cities;
  const next = among.find(({ tile }) => tile > store.tile) ?? among[0];
  if (next) store.set({ tile: next.tile, tab: "city", report: NONE });
}

function clearSelection() {
  const held = ["report", "tile", "chosen"].find((name) => store[name] !== NONE);
  if (held) store.set({ [held]: NONE });
}

/** Rows of [keys as the help shows them, what they do, their actions by `KeyboardEvent.key`]. */
function keyBindings(map) {
  const { camera } = map;
  const stride = (direction) => (event) =>
    store.seek(store.step + direction * (event.shiftKey ? 10 : 1));
  const pan = (right, down) => () => camera.pan(right * PAN_PIXELS, down * PAN_PIXELS);
  const zoom = (power) => () => camera.zoom(ZOOM_FACTOR ** power);
  const tabs = usableTabs().map((tab, at) => [at + 1, () => store.set({ tab, report: NONE })]);
  return [
    ["Space", "play or pause", { " ": togglePlay }],
    ["← →", "a step; ten with Shift", { arrowleft: stride(-1), arrowright: stride(1) }],
    ["[ ]", "the previous or next moment", { "[": () => seekMoment(-1), "]": () => seekMoment(1) }],
    [
      "Home End",
      "the start or the end",
      { home: () => store.seek(0), end: () => store.seek(game.steps) },
    ],
    [", .", "slower or faster", { ",": () => changeSpeed(-1), ".": () => changeSpeed(1) }],
    ["V", "the whole world, or what a player knew", { v: switchView }],
    ["W A S D", "pan", { w: pan(0, 1), a: pan(1, 0), s: pan(0, -1), d: pan(-1, 0) }],
    [
      "+ - 0",
      "zoom in, out, or to fit",
      { "+": zoom(1), "=": zoom(1), "-": zoom(-1), 0: () => map.fit() },
    ],
    ["C", "the next city", { c: selectNextCity }],
    [`1 – ${tabs.length}`, "the tabs", Object.fromEntries(tabs)],
    ["Esc", "let go of the selection", { escape: clearSelection }],
    ["?", "this help", { "?": () => byId("help").showModal() }],
  ];
}

function bindControls(map) {
  const bindings = keyBindings(map);
  const actions = new Map(bindings.flatMap(([, , byKey]) => Object.entries(byKey)));
  const keyCaps = (keys) => keys.split(" ").map((key) => (key === "–" ? key : el("kbd", key)));
  fill(
    byId("keys"),
    grid(
      "keys",
      null,
      bindings.map(([keys, effect]) => [keyCaps(keys), effect]),
    ),
  );
  for (const button of document.querySelectorAll("[data-press]")) {
    button.onclick = actions.get(button.dataset.press);
  }
  bindKeys(actions);
  bindMenu(
    "speed",
    SPEEDS.map((speed) => [speed, `${speed}/s`]),
  );
  const seats = game.players.map(({ name }, seat) => [seat, `What player ${seat} knew: ${name}`]);
  bindMenu("viewer", [[NONE, "The whole world"], ...seats]);
  byId("help-politics").hidden = !game.has_politics;
  byId("help").onclick = ({ target }) => {
    if (target === byId("help") || target === byId("close-help")) byId("help").close();
  };
}

function bindKeys(actions) {
  const isOurs = (event) => {
    const shortcut = event.metaKey || event.ctrlKey !== event.altKey; // both at once are AltGr
    return !shortcut && !byId("help").open && !event.target.matches?.("select");
  };
  addEventListener("keydown", (event) => {
    const action = isOurs(event) && actions.get(event.key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    action(event);
  });
  // Firefox presses the focused button when the space bar comes up.
  addEventListener("keyup", (event) => {
    if (event.key === " " && isOurs(event)) event.preventDefault();
  });
}

/** A menu whose id is the field of the store that it sets. */
function bindMenu(field, options) {
  const menu = byId(field);
  menu.append(...options.map(([value, words]) => el("option", { value }, words)));
  menu.onchange = () => {
    store.set({ [field]: Number(menu.value) });
    if (menu.dataset.pointed) menu.blur(); // so that the keys work again
  };
  menu.onpointerdown = () => (menu.dataset.pointed = "yes");
  menu.onkeydown = () => delete menu.dataset.pointed;
}

function drawControls() {
  const { playing, viewer, view, step } = store;
  byId("play").classList.toggle("playing", playing);
  byId("play").ariaLabel = playing ? "Pause" : "Play";
  for (const field of ["speed", "viewer"]) byId(field).value = store[field];
  document.body.classList.toggle("fogged", viewer !== NONE);
  fill(byId("result"), view.horizon(step) === game.steps && resultWords());
}
