// What two players have done so far, side by side: where the loser fell behind.

// These lines are shown only if there are some.
const RARE = ["Masked actions", "Downgrades", "Research begun", "Troops inherited"];

/** The followed player, or else the best rival, beside the winner. In the fog, the viewer alone. */
function comparedSeats() {
  if (store.viewer !== NONE) return [store.viewer];
  const ranked = rankedSeats();
  const isRival = (seat) => !store.view.politics.areAllied(seat, ranked[0], game.steps);
  const rival = ranked.find(isRival) ?? (game.has_alliances ? ranked[1] : undefined);
  const other = [NONE, ranked[0]].includes(store.focus) ? rival : store.focus;
  return present([ranked[0], other]);
}

/** By rank, and among allies by their points at the end. */
const rankedSeats = remembered(() => {
  const rank = ({ player }) => game.players[player].rank ?? 0;
  const last = store.view.scene(game.steps).standings;
  return last
    .toSorted((a, b) => rank(a) - rank(b) || game.has_teams * (b.points - a.points))
    .map((row) => row.player);
});

function totalsPanel() {
  const seats = comparedSeats();
  const accounts = seats.map((seat) => runningTotals(store.viewer, seat));
  const rows = Object.keys(accounts[0])
    .map((name) => [name, accounts.map((account) => account[name][store.step])])
    .filter(([name, totals]) => !RARE.includes(name) || sum(totals))
    .map(([name, totals]) => [name, ...totals.map(brief)]);
  return grid("totals", ["So far", ...seats.map(who)], rows);
}

/** For each line of the table, a seat's running total at each step. */
const runningTotals = remembered((viewer, seat) => {
  const { view } = store;
  const orders = view.own("orders", seat, "step", "kind", "troops");
  const ordered = (kind) => orders.filter((order) => order.kind === game.kinds[kind]);
  // Those killed at a city count for its owner, whoever helped to defend it.
  const facts = ["step", "side", "attacker", "attackers_lost", "defenders_lost", "loot"];
  const reports = view.rows("reports", view.allReports(seat), ...facts);
  const battles = reports.filter(({ side }) => side !== game.sides.supporter);
  const attacks = (one) => one.attacker === seat;
  const killed = (one) => sum(attacks(one) ? one.defenders_lost : one.attackers_lost);
  const changes = (name, field) =>
    running(view.own(name, seat, "step", field), (row) => row[field]);
  return {
    "Masked actions": running(ordered("masked")),
    Upgrades: running(ordered("upgrade_ordered")),
    Downgrades: running(ordered("downgrade_ordered")),
    "Research begun": running(ordered("research_ordered")),
    "Troops ordered": running(ordered("training_ordered"), ({ troops }) => sum(troops)),
    "Troops inherited": changes("inherited", "inherited"),
    "Attacks sent": running(ordered("attack_sent")),
    "Troops killed": running(battles, killed),
    "Troops lost": changes("reports", "lost"),
    "Loot taken": running(battles, (one) => (attacks(one) ? sum(one.loot) : 0)),
    "Lost to raids": running(battles, (one) => (attacks(one) ? 0 : sum(one.loot))),
  };
});

/** By step, how many of `rows` there have been, or the sum of their amounts. */
function running(rows, amountOf = () => 1) {
  const totals = new Float64Array(game.steps + 1);
  for (const row of rows) totals[row.step] += amountOf(row);
  for (let step = 1; step <= game.steps; step++) totals[step] += totals[step - 1];
  return totals;
}
