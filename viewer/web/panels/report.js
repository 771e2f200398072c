// One battle report, with no more in it than its reader learned.

function reportPanel() {
  const { view, step, viewer } = store;
  const report = view.counterpart(store.report, step);
  const back = link("← Back", () => store.set({ report: NONE }));
  if (!report) {
    const missing =
      viewer === NONE
        ? "This battle has not been fought"
        : [who(viewer), " holds no report of this battle"];
    return [el("nav", back), note(missing, " at this step.")];
  }
  const show = () => store.set({ time: report.step, playing: false, tile: report.tile });
  const goTo = link(`Go to step ${whole(report.step)}`, show);
  return [
    el("nav", back, goTo),
    el("h2", battleWords(report)),
    el("p.facts", `From ${place(report.source)}, at ${duration(report.second)} on the clock`),
    section("Attackers", forceTable("attackers", report, report.attacker)),
    defendersSection(report),
    report.saw_city ? aftermathSection(report) : null,
  ];
}

function forceTable(side, report, seat) {
  const rows = someOf(game.units, report[side]).map(([unit, count, at]) => {
    const lost = report[`${side}_lost`][at];
    return [named(unit), bar(1 - lost / count, game.colour(seat)), whole(count), whole(lost)];
  });
  return rows.length ? grid(side, ["", "survived", "fought", "died"], rows) : note("None.");
}

function defendersSection(report) {
  if (!knowsDefenders(report)) return section("Defenders", note("Nobody came back to tell."));
  if (report.side === game.sides.supporter) {
    return section("Own support", forceTable("defenders", report, report.player));
  }
  return section("Defenders", forceTable("defenders", report, report.defender));
}

const loyaltyRows = ({ loyalty_lost }) =>
  loyalty_lost ? [["Loyalty", whole(game.full_loyalty - loyalty_lost)]] : [];

function aftermathSection(report) {
  const { wall_before, wall_after, loot, stock_left, side } = report;
  const rammed = wall_after < wall_before ? `, rammed down to ${wall_after}` : "";
  const rows = [
    ["Wall", `level ${wall_before}${rammed}`],
    ["Loot", amountWords(loot)],
    ...loyaltyRows(report),
  ];
  if (side === game.sides.attacker) rows.push(["Stock left", amountWords(stock_left)]);
  return section("The city", grid("aftermath", null, rows));
}
