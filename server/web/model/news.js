// What is worth a word when the state changes, and what a newcomer should do next.

function announce(before, now) {
  const isNew = (list) => {
    const old = new Set(before[list].map((one) => JSON.stringify(one)));
    return now[list].filter((one) => !old.has(JSON.stringify(one)));
  };
  for (const { order, state, reason } of isNew("orders")) {
    if (state === "refused") toast([orderText(order), ` was refused: ${reason}.`], "bad");
  }
  for (const report of isNew("reports").slice(-2)) {
    toast(battleWords(reportOf(report, now.player)), "", () => app.show("reports"));
  }
  for (const city of now.cities) {
    const old = before.cities.find((one) => tileOf(one.place) === tileOf(city.place));
    if (!old) toast([cityName(city.place), " is yours."], "good");
    for (const [name, level] of Object.entries(old ? city.levels : {})) {
      if (level > old.levels[name]) toast([thingName("buildings", name), ` is level ${level}.`]);
    }
  }
  for (const seat of now.politics?.invitations ?? []) {
    if (before.politics.invitations.includes(seat)) continue;
    toast([who(seat), " invites you into an alliance."], "good", () => app.show("allies"));
  }
  if (now.unread > before.unread) toast("You have a new message.", "good", () => app.show("mail"));
}

/** It only explains the controls. A bot's advice would make the result the bot's. */
function nextStep() {
  const { state, city } = store;
  const { cities, armies, reports, rivals } = state;
  const units = (role) => Object.values(game.rules.units).some((unit) => unit.role === role);
  const part = (name) => () => app.show("city", { part: name });
  const trainers = Object.keys(city.levels).filter((name) =>
    game.rules.buildings[name].recruitment.some(
      (one) => game.rules.units[one].role !== "conqueror",
    ),
  );
  const busy = (one) => one.build_queue.length || waitingIn(one).length;
  const idle = cities.find((one) => !busy(one));
  const hasTroops = cities.some((one) => headCount(one.garrison) + headCount(one.away));
  if (state.score !== null) return [`${aimText()} You have ${whole(state.score)}.`];
  if (idle && !sum(cities.map((one) => one.points))) {
    return ["Start by upgrading a building that makes resources.", "Build", part("build")];
  }
  if (!idle && app.about.local && app.clock.paused && app.clock.second < 3 * game.step_seconds) {
    return ["Building takes time. Let the clock run.", "Play", () => setClock({ paused: false })];
  }
  if (trainers.length && cities.length === 1 && !trainers.some((name) => city.levels[name])) {
    const queued = city.build_queue.some((job) => trainers.includes(job.building));
    const words = `Build the ${spaced(trainers[0])}, so that you can train troops.`;
    if (!queued) return [words, "Build", part("build")];
  } else if (!hasTroops && !city.training_queue.length) {
    return ["You have no troops. Train some, to defend and to raid.", "Train", part("train")];
  }
  if (hasTroops && !armies.length && !reports.length && rivals.length) {
    const words = `Pick a rival on the map to attack it.${units("scout") ? " Scouts see its defences." : ""}`;
    return [words, "Show one", () => app.select(tileOf(byDistance(rivals)[0].place))];
  }
  if (idle) {
    const open = () => ((store.city = idle), part("build")());
    return [["Nothing is being built in ", cityName(idle.place), "."], "Build", open];
  }
  if (cities.length === 1) {
    return ["For a second city, pick an empty tile on the map.", "Map", () => app.select(NONE)];
  }
  return [aimText()];
}

function aimText() {
  const { goal, ending } = game.scenario;
  if (goal) return `Beat the par of ${whole(goal.par)} in ${spaced(goal.score)}.`;
  const points = ending.steps ? ", or have the most points at the end" : "";
  const wonder = game.rules.wonder ? ", or finish a wonder" : "";
  return `Capture your rivals' cities with conquerors${wonder}${points}.`;
}
