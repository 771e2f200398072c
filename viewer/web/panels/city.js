// One city: all of it where the view is open, or else what is public and the last report on it.

const SHOWN_BATTLES = 6;

function cityPanel() {
  const { view, tile, step, viewer } = store;
  if (tile === NONE) return note("Click a city on the map, or press C, to look inside it.");
  const city = view.city(tile, step);
  if (!city) {
    const nothing = viewer === NONE ? "There is no city" : [who(viewer), " knows of no city"];
    return [note(nothing, ` at ${place(tile)} at this step.`), battlesSection(tile)];
  }
  const inside = view.interior(city, step);
  return [
    cityHeading(city),
    cityPoliticsSection(city),
    inside ? interiorSections(city, inside) : (allySection(city) ?? intelSection(tile)),
    armiesSection(tile),
    battlesSection(tile),
  ];
}

function cityHeading({ tile, owner, nation, event, points }) {
  if (owner === NONE) return el("h2", named(game.events[event]), ` at ${place(tile)}`);
  const { land, standings } = store.scene;
  const facts = joined(
    present([
      el("span", named(game.nations[nation])),
      counted(points, "point"),
      game.has_teams && teamWho(owner),
      land?.at(tile) && el("span", "on ", named(land.at(tile))),
      Boolean(standings.find(({ player }) => player === owner)?.inactive) && "inactive",
    ]),
    " · ",
  );
  return [el("h2", who(owner), ` at ${place(tile)}`), el("p.facts", facts)];
}

function interiorSections(city, inside) {
  const settled = city.owner !== NONE;
  const stale = inside.asOf < store.step;
  return [
    stale &&
      note(
        `To keep this page small, stock, troops and training are as of step ${whole(inside.asOf)}.`,
      ),
    stockSection(inside, settled),
    troopsSection(inside),
    settled && [queuesSection(inside), researchSection(inside), buildingsSection(city, inside)],
  ];
}

function stockSection({ stock, storage, income, upkeep, population, housing }, settled) {
  const row = (name, amount, space, extra) => {
    const colour = amount >= space ? "var(--warning)" : undefined;
    return [name, bar(amount / space, colour), `${whole(amount)} / ${whole(space)}`, extra];
  };
  const rows = game.resources.map((name, at) =>
    row(spaced(name), stock[at], storage[at], el("small", `+${brief(income[at])}/h`)),
  );
  if (settled) rows.push(row("population", population, housing, ""));
  const kept =
    sum(upkeep) > 0 && el("p.note.upkeep", `After upkeep of ${amountWords(upkeep)} an hour.`);
  return section("Stock", grid("stock", null, rows), kept);
}

function troopsSection({ garrison, guests, away }) {
  const columns = [garrison, guests, away];
  const rows = game.units
    .map((unit, at) => [unit, columns.map((troops) => troops[at])])
    .filter(([, counts]) => sum(counts))
    .map(([unit, counts]) => [named(unit), ...counts.map((count) => (count ? whole(count) : "–"))]);
  const head = ["", "garrison", "guests", "away"];
  return section("Troops", rows.length ? grid("troops", head, rows) : note("None."));
}

function queuesSection({ jobs, batches, studying = NONE, study_second }) {
  const building = jobs.map(({ building: kind, change, finish_second }) => [
    [change > 0 ? "Upgrading " : "Downgrading ", named(game.buildings[kind])],
    due(finish_second),
  ]);
  const training = batches.map(({ unit, count, next_second, seconds_each }) => {
    const last = next_second + (count - 1) * seconds_each;
    const over = last <= game.seconds[store.step];
    return [[`Training ${whole(count)} `, named(game.units[unit])], over ? "done" : due(last)];
  });
  const rows = [...building, ...training];
  if (studying !== NONE)
    rows.push([["Researching ", named(game.technologies[studying])], due(study_second)]);
  return section("Queues", rows.length ? grid("queues", null, rows) : note("Idle."));
}

function researchSection({ technologies = [] }) {
  const known = someOf(game.technologies, technologies).map(([kind]) => el("li", named(kind)));
  const list = known.length ? el("ul.technologies", known) : note("None yet.");
  return game.technologies.length > 0 && section("Research", list);
}

/** All that an ally is told of a city's inside. */
function allySection(city) {
  const strength = store.view.strength(city, store.step);
  if (!strength) return null;
  const when = strength.asOf < store.step ? `, as of step ${whole(strength.asOf)}` : "";
  const words = `Its troops have a population of ${whole(strength.population)}${when}.`;
  return section("An ally's city", el("p.ally", words), note("Allies are told no more of it."));
}

function buildingsSection({ nation }, { levels }) {
  const rows = game.nations[nation].builds.map((at) => {
    const kind = game.buildings[at];
    return [named(kind), bar(levels[at] / kind.max_level), whole(levels[at])];
  });
  return section("Buildings", grid("buildings", null, rows));
}

/** What the viewer's newest report from inside a city said was left there. */
function intelSection(tile) {
  const { view, step } = store;
  const reports = Array.from(view.reportsAbout(tile, step), (index) => view.report(index));
  const sawIt = (one) => one.tile === tile && one.saw_city && one.side === game.sides.attacker;
  const report = reports.findLast(sawIt);
  if (!report)
    return note("Its stock, buildings and troops are hidden, and no report tells of them.");
  const left = report.defenders.map((count, unit) => count - report.defenders_lost[unit]);
  const age = duration(game.seconds[step] - report.second);
  return section(
    `Last seen at step ${whole(report.step)}, ${age} ago`,
    grid("intel", null, [
      ["Troops", troopWords(left)],
      ["Wall", `level ${report.wall_after}`],
      ["Stock", amountWords(report.stock_left)],
      ...loyaltyRows(report),
    ]),
  );
}

function armiesSection(tile) {
  const { armies, incoming } = store.scene;
  const about = (all) =>
    all
      .filter(({ home, target }) => home === tile || target === tile)
      .sort((a, b) => a.arrival - b.arrival);
  const lines = [
    ...about(incoming).map((threat) => el("li.bad", threatWords(threat))),
    ...about(armies).map((army) => el("li", armyWords(army))),
  ];
  return lines.length > 0 && section("Armies", el("ul.armies", lines));
}

function battlesSection(tile) {
  const latest = [...store.view.reportsAbout(tile, store.step).subarray(-SHOWN_BATTLES)].reverse();
  return latest.length > 0 && section("Latest battles", latest.map(battleRow));
}
