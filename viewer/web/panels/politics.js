// The politics tab: the wonders, the market, who was allied with whom and when, and dealings.

const SHOWN_WONDERS = 5;
const SHOWN_ALLIANCES = 6;
const SHOWN_AFFAIRS = 12;

function politicsPanel() {
  return [
    game.wonder_levels > 0 && wondersSection(),
    marketSection(),
    game.has_alliances && alliancesSection(),
    affairsSection(),
  ];
}

function wondersSection() {
  const { wonders, members } = store.politics;
  const rows = wonders
    .slice(0, SHOWN_WONDERS)
    .map(({ tile, owner, level }) => [
      [who(owner), " ", members.has(owner) && flag(members.get(owner))],
      link(place(tile), () => store.set({ tile, tab: "city" })),
      bar(level / game.wonder_levels, game.theme.wonder),
      `${level} of ${game.wonder_levels}`,
    ]);
  const more = wonders.length - rows.length;
  return section(
    "Wonders",
    rows.length ? grid("wonders", null, rows) : note("None stands."),
    more > 0 && note(`And ${more} more.`),
  );
}

/** The followed player's first; then those that stand now, the largest first; then the nearest. */
function alliancesSection() {
  const { view, step, focus, politics } = store;
  const horizon = view.horizon(step);
  const known = view.politics.memberships().filter((row) => row.step <= horizon);
  const awayFrom = (row) => Math.max(0, row.step - step, step + 1 - row.until);
  const alliances = [...Map.groupBy(known, ({ alliance }) => alliance)].map(([number, spans]) => ({
    number,
    spans,
    followed: spans.some(({ player }) => player === focus),
    size: politics.alliances.get(number)?.length ?? 0,
    away: smallest(spans.map(awayFrom)),
  }));
  const shown = alliances
    .sort((a, b) => b.followed - a.followed || b.size - a.size || a.away - b.away)
    .slice(0, SHOWN_ALLIANCES)
    .sort((a, b) => b.followed - a.followed || a.number - b.number);
  const more = alliances.length - shown.length;
  return section(
    "Alliances",
    shown.length ? shown.map((one) => allianceChart(one, horizon)) : note("None yet."),
    more > 0 && note(`And ${more} more.`, focus === NONE && " Choose a player to see theirs."),
  );
}

/** A row for each member, with a bar across the steps that they were one. Notice is hatched. */
function allianceChart({ number, spans, size }, horizon) {
  const rows = [...Map.groupBy(spans, ({ player }) => player)]
    .sort(([, [a]], [, [b]]) => a.step - b.step)
    .map(([player, own]) => {
      const bars = own.map(({ step, until, leaves_second }) => {
        const last = Math.min(until - 1, horizon);
        const title = `${leaves_second ? "Under notice" : "Allied"}, steps ${step} to ${last}`;
        const width = shareOfGame(Math.min(until, horizon) - step);
        const style = { left: shareOfGame(step), width, backgroundColor: allianceColour(number) };
        return offerTip(el(leaves_second ? "span.notice" : "span", { style }), () => title);
      });
      return el(".member", { data: { seat: player } }, who(player), timeTrack(bars));
    });
  return el(size ? ".alliance" : ".alliance.over", flag({ alliance: number }), el("div", rows));
}

const shareOfGame = (steps) => `${(100 * steps) / Math.max(1, game.steps)}%`;

/** A strip that stands for the whole game, with a line at this step. A click goes to a step. */
function timeTrack(...contents) {
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    store.seek(Math.round(((clientX - left) / width) * game.steps));
  };
  const cursor = el("i", { style: { left: shareOfGame(store.step) } });
  return el(".strip", { onclick }, contents, cursor);
}

function marketSection() {
  const { view, step } = store;
  const rows = view.politics.prices().map((prices, resource) => {
    const line = svg("polyline", { points: pricePoints(resource, view.horizon(step)) });
    const box = { viewBox: `0 -1.1 ${Math.max(1, game.steps)} 2.2`, preserveAspectRatio: "none" };
    const plot = svg("svg", box, svg("path", { d: `M0,0 H${game.steps}` }), line);
    return [spaced(game.resources[resource]), timeTrack(plot), prices[step].toFixed(2)];
  });
  return rows.length > 0 && section("Market prices", grid("prices", null, rows));
}

/** All resources share a scale, of ratios to the price that they began at. */
const pricePoints = remembered((resource, horizon) => {
  const ratios = store.view.politics
    .prices()
    .map((prices) => prices.subarray(0, horizon + 1).map((price) => Math.log(price / prices[0])));
  const most = Math.max(0.02, largest(ratios.map((line) => largest(line.map(Math.abs)))));
  const point = (ratio, step) => `${step},${(-ratio / most || 0).toFixed(2)}`;
  return Array.from(ratios[resource], point).join(" ");
}, 32);

function affairsSection() {
  const { view, step, focus, viewer } = store;
  const latest = [...view.politics.affairs(step, focus).subarray(-SHOWN_AFFAIRS)].reverse();
  const rows = latest.map((index) => {
    const affair = view.politics.affair(index);
    return entry(`affair-${index}`, affair.step, affairWords(affair), { tile: affair.tile });
  });
  const whose = focus !== NONE && viewer === NONE && note("Those that concern ", who(focus), ".");
  return section("Latest dealings", whose, rows.length ? rows : note("None yet."));
}

/** For the city panel. */
function cityPoliticsSection(city) {
  const { view, step } = store;
  const loyalty = view.politics.ofCity("loyalty", city, step)?.loyalty;
  const idle = view.politics.ofCity("merchants", city, step)?.idle;
  const shipments = view.politics
    .shipments(step)
    .filter(({ home, target }) => [home, target].includes(city.tile));
  const lines = present([
    standingWords(city.owner, city.tile).map((words) => el("li", words)),
    loyalty !== undefined && el("li", `Loyalty ${loyalty} of ${game.full_loyalty}`),
    idle > 0 && el("li", `${counted(idle, "merchant")} at home`),
    shipments.map((shipment) => el("li", shipmentWords(shipment))),
  ]);
  return lines.length > 0 && section("Politics", el("ul.politics", lines));
}
