// What two players have done so far, side by side: where the loser fell behind.

const LINES = [
  "Masked actions",
  "Upgrades",
  "Downgrades",
  "Research begun",
  "Troops ordered",
  "Troops inherited",
  "Attacks sent",
  "Troops killed",
  "Troops lost",
  "Loot taken",
  "Lost to raids",
];
// These are shown only if there are some.
const RARE = ["Masked actions", "Downgrades", "Research begun", "Troops inherited"];

/** The followed player, or else the runner-up, beside the winner. In the fog, the viewer alone. */
function comparedSeats() {
  if (store.viewer !== NONE) return [store.viewer];
  const ranked = rankedSeats();
  const rival = ranked.find((seat) => game.players[seat].team !== game.players[ranked[0]].team);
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
  const account = Object.fromEntries(LINES.map((name) => [name, new Float64Array(game.steps + 1)]));
  enterOrders(account, seat);
  enterBattles(account, seat);
  for (const name of ["inherited", "lost"]) {
    store.view.eachChange(name, seat, (step, count) => (account[`Troops ${name}`][step] += count));
  }
  for (const totals of Object.values(account)) {
    for (let step = 1; step <= game.steps; step++) totals[step] += totals[step - 1];
  }
  return account;
});

function enterOrders(account, seat) {
  const { view } = store;
  const { kinds } = game;
  const lines = {
    [kinds.masked]: account["Masked actions"],
    [kinds.upgrade_ordered]: account.Upgrades,
    [kinds.downgrade_ordered]: account.Downgrades,
    [kinds.research_ordered]: account["Research begun"],
    [kinds.attack_sent]: account["Attacks sent"],
  };
  view.mapRows("orders", view.allOrders(seat), ({ step, kind, troops }, at) => {
    if (kind[at] in lines) lines[kind[at]][step[at]]++;
    if (kind[at] === kinds.training_ordered)
      account["Troops ordered"][step[at]] += headCount(troops, at);
  });
}

/** Those killed at a city count for its owner, whoever helped to defend it. */
function enterBattles(account, seat) {
  const { view } = store;
  view.mapRows("reports", view.allReports(seat), (table, at) => {
    if (table.side[at] === game.sides.supporter) return;
    const attacking = table.attacker[at] === seat;
    const add = (name, columns) => (account[name][table.step[at]] += headCount(columns, at));
    add("Troops killed", attacking ? table.defenders_lost : table.attackers_lost);
    add(attacking ? "Loot taken" : "Lost to raids", table.loot);
  });
}

/** The sum of one row of a field that has a column for each unit or resource. */
const headCount = (columns, index) => columns.reduce((total, column) => total + column[index], 0);
