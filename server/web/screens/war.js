// Armies on the move, and reports of battles.

function armyScreen() {
  const { incoming, armies, cities } = store.state;
  const threat = ({ source, target, arrival_second }) =>
    row(
      el("span", "From ", cityLink(source), " on ", cityLink(target)),
      el("b.bad.due", due(arrival_second)),
    );
  const home = ({ place: where, garrison, guests }) =>
    row(
      el(
        "span.lines",
        cityLink(where),
        troopTags(garrison),
        headCount(guests) > 0 && el("span", "Guests: ", troopTags(guests)),
      ),
    );
  return [
    el("h2", "Army"),
    section(
      "Incoming attacks",
      rows(incoming.map(threat), "None. You are warned of each, but not of its troops."),
    ),
    section(
      "On the move",
      rows(
        armies.toSorted((a, b) => a.arrival_second - b.arrival_second).map(marchRow),
        "None. Pick a city on the map to send troops there.",
      ),
    ),
    section("At home", rows(cities.map(home))),
  ];
}

function marchRow({ home, target, mission, raid, arrival_second, troops, loot, support_slot }) {
  const tasks = {
    attack: [raid ? "Raiding " : "Attacking ", cityLink(target)],
    support: ["Going to support ", cityLink(target)],
    stationed: ["Stationed at ", cityLink(target)],
    return: [
      "Returning to ",
      cityLink(home),
      headCount(loot) > 0 && ` with ${amountWords(amountList(loot))}`,
    ],
  };
  const recall = () => give({ verb: "recall", city: home, support: support_slot });
  return row(
    el("span", tasks[mission], el("br"), troopTags(troops)),
    mission === "stationed"
      ? button(`recall.${home}.${support_slot}`, "Recall", recall, {
          why: obstacle(),
          kind: ".small",
        })
      : el("span.due", due(arrival_second)),
  );
}

const reportKey = ({ second, source, tile, attackers }) => [second, source, tile, attackers].join();

function reportsScreen() {
  const { reports } = store.view;
  const open = reports.find((report) => reportKey(report) === draft("report"));
  app.reportsSeen = reports.at(-1)?.second ?? 0;
  if (open) return reportDetails(open);
  const entry = (report) =>
    el(
      "button.row",
      { onclick: () => setDraft("report", reportKey(report)) },
      el("span.lines", el("span", battleWords(report)), el("small", lossWords(report))),
      el("small.due", `${duration(Math.max(0, store.step - report.second))} ago`),
    );
  return [
    el("h2", "Reports"),
    rows(reports.toReversed().map(entry), "None yet. Each battle of yours leaves one."),
    reports.length >= game.report_cap && note(`Only the newest ${game.report_cap} are kept.`),
  ];
}

function reportDetails(report) {
  const ends = ["From ", cityLink(placeOf(report.source)), " on ", cityLink(placeOf(report.tile))];
  return [
    link("← Reports", () => setDraft("report", "")),
    el("h2", battleWords(report)),
    el("p.facts", ends, `, at ${duration(report.second)} on the clock`),
    section("Attackers", forceTable("attackers", report, report.attacker)),
    defendersSection(report),
    report.saw_city && aftermathSection(report),
  ];
}
