// The turning points of a game, as far as a view knows of them.

const GREAT_BATTLES = 8; // so many of the bloodiest count as moments
const VALUE_DROP_STEPS = 10; // a fall in a policy's value is measured over so many

/**
 * @typedef {object} Moment
 * @property {number} step
 * @property {number} [second]  without one, it comes at the end of its step
 * @property {"founding"|"research"|"attendance"|"battle"|"capture"|"out"|"lead"|"drop"|"land"|"end"|
 *   "alliance"|"notice"|"parting"|"betrayal"|"wonder"} kind
 * @property {number} seat  whose colour it takes, or NONE
 * @property {() => any} words
 * @property {number} [tile]
 * @property {number} [report]
 * @property {number} [dead]  in population
 */

/** @type {(viewer: number, focus: number) => Moment[]} of the whole game, with every battle */
const candidatesOf = remembered((viewer, focus) => {
  const { view } = store;
  const moments = [
    ...battleMoments(view, focus),
    ...milestoneMoments(view, focus),
    ...allianceMoments(view, focus),
    ...wonderMoments(view, focus),
    ...(viewer === NONE
      ? [
          ...landMoments(view),
          ...leadMoments(view),
          ...valueDropMoments(view, focus),
          ...endMoments(),
        ]
      : []),
  ];
  const secondOf = ({ step, second }) => second ?? game.seconds[step];
  return moments.sort((a, b) => a.step - b.step || secondOf(a) - secondOf(b));
});

/** @type {(viewer: number, focus: number, horizon: number) => Moment[]} in order of step */
const momentsOf = remembered((viewer, focus, horizon) => {
  const all = candidatesOf(viewer, focus);
  const known = countWhile(all.length, (at) => all[at].step <= horizon);
  const past = all.slice(0, known);
  const great = [];
  for (const moment of past) {
    if (moment.kind !== "battle" || moment.dead <= great[GREAT_BATTLES - 1]?.dead) continue;
    great.push(moment);
    great.sort((a, b) => b.dead - a.dead).splice(GREAT_BATTLES);
  }
  return past.filter((moment) => moment.kind !== "battle" || great.includes(moment));
});

/** The moments that may be shown now. */
const knownMoments = () => momentsOf(store.viewer, store.focus, store.view.horizon(store.step));

/** In a crowd, captures and foundings are too many to tell, unless a player is followed. */
const tellsOfCities = (focus) => !game.crowded || focus !== NONE;

function battleMoments(view, focus) {
  const losses = ["attackers_lost", "defenders_lost"];
  const facts = ["step", "second", "tile", "attacker", "captured", ...losses];
  const moments = view.rows("reports", view.allReports(focus), ...facts).map((battle) => ({
    report: battle.index,
    step: battle.step,
    second: battle.second,
    tile: battle.tile,
    seat: battle.attacker,
    kind: battle.captured && tellsOfCities(focus) ? "capture" : "battle",
    dead: game.population(battle.attackers_lost) + game.population(battle.defenders_lost),
    words: () => reportWords(view.report(battle.index)),
  }));
  return moments.filter(({ kind, dead }) => dead || kind === "capture");
}

function milestoneMoments(view, focus) {
  const followed = (seat) => focus === NONE || seat === focus;
  const isTold = ({ seat, kind }) =>
    ["founding", "research"].includes(kind)
      ? followed(seat) && tellsOfCities(focus)
      : seat === focus || !game.crowded || seat === NONE || (kind === "out" && followed(seat));
  return view.milestones().map(milestoneMoment).filter(isTold);
}

function milestoneMoment({ step, second, kind, player: seat, tile, subject }) {
  const { kinds, caretaker } = game;
  const moment = (type, words) => ({ step, second, seat, tile, words, kind: type });
  switch (kind) {
    case kinds.founded:
      return moment("founding", () => [who(seat), ` founds a city at ${place(tile)}`]);
    case kinds.researched:
      return moment("research", () => [who(seat), " learns ", named(game.technologies[subject])]);
    case kinds.started:
      return moment("attendance", () => [who(seat), ` joins at ${place(tile)}`]);
    case "inactive":
      return moment("attendance", () => [
        who(seat),
        " goes inactive",
        caretaker && el("small", `${caretaker} takes over`),
      ]);
    case kinds.map_closed:
      return moment("attendance", () => "The map closes: nobody else can join");
    default:
      return moment("out", () =>
        seat === NONE
          ? "A player is out"
          : [who(seat), ` is out, in place ${game.players[seat].rank}`],
      );
  }
}

/** Each time that the map grows. In a crowd, those are too many to tell. */
function landMoments(view) {
  return (game.crowded ? [] : [...view.growth()]).map(([step, { length }]) => {
    const words = () => `The map grows by ${counted(length, "tile")}`;
    return { step, words, seat: NONE, kind: "land" };
  });
}

/** The step from which the side with the most points at the end had the most all along. */
function leadMoments(view) {
  if (game.goal) return parMoments(view, game.goal);
  const [name, called] = game.has_teams ? ["team", teamWho] : ["points", who];
  const sides = [...game.teams.values()].map(([seat]) => [seat, view.series(name, seat)]);
  const [[seat, points], ...others] = sides.sort(
    ([, a], [, b]) => (b.at(-1) || 0) - (a.at(-1) || 0),
  );
  const level = ([, theirs]) => theirs.findLastIndex((_, at) => theirs[at] >= (points[at] || 0));
  const words = () => [called(seat), " takes a lasting lead on points"];
  return leadAfter(largest(others.map(level)), seat, words);
}

/** The moment after the `last` step at which a seat was not ahead, if there are both. */
const leadAfter = (last, seat, words) =>
  last >= 0 && last < game.steps ? [{ step: last + 1, seat, words, kind: "lead" }] : [];

/** The step from which a goal's score stayed above par. */
function parMoments(view, { seat, par }) {
  const last = view.series("goal", seat).findLastIndex((score) => score <= par);
  return leadAfter(last, seat, () => [who(seat), " passes par"]);
}

/** Where each policy's value estimate fell furthest: when it saw the game slip away. */
function valueDropMoments(view, focus) {
  const told = (seat) => (focus === NONE ? !game.crowded : seat === focus);
  return view
    .policies()
    .filter(told)
    .flatMap((seat) => {
      const values = view.series("value", seat);
      const before = (step) => values[Math.max(0, step - VALUE_DROP_STEPS)];
      const falls = values.map((value, step) => before(step) - value || 0);
      const step = falls.indexOf(largest(falls));
      const fall = `From ${signed(before(step))} to ${signed(values[step])}, in ${counted(Math.min(step, VALUE_DROP_STEPS), "step")}`;
      const words = () => [who(seat), " has its steepest fall in value", el("small", fall)];
      return falls[step] > 0 ? [{ step, seat, words, kind: "drop" }] : [];
    });
}

/** Each forfeit with its cause, and then the result. */
function endMoments() {
  const forfeit = (seat) => () => [who(seat), " forfeits", el("small", game.players[seat].forfeit)];
  const moment = (words) => ({ step: game.steps, seat: NONE, words, kind: "end" });
  return [...game.forfeiters.map(forfeit), resultWords].map(moment);
}

/** Go to the next moment (`direction` is 1) or the one before (-1). */
function seekMoment(direction) {
  const moments = direction > 0 ? momentsOf(store.viewer, store.focus, game.steps) : knownMoments();
  const beyond = ({ step }) => direction * (step - store.step) > 0;
  const moment = direction > 0 ? moments.find(beyond) : moments.findLast(beyond);
  store.seek(moment?.step ?? (direction > 0 ? game.steps : 0));
}
