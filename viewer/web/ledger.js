// What two players have done so far, side by side: where the loser fell behind.

const RARE = ["Masked actions", "Downgrades"]; // shown only where there are some

/** The followed player, or else the runner-up, beside the winner. In the fog, the viewer alone. */
function comparedSeats() {
  if (store.viewer !== NONE) return [store.viewer];
  const ranked = game.seats.toSorted((a, b) => (game.players[a].rank ?? 0) - (game.players[b].rank ?? 0));
  const other = [NONE, ranked[0]].includes(store.focus) ? ranked[1] : store.focus;
  return present([ranked[0], other]);
}

function ledger() {
  const seats = comparedSeats();
  const accounts = seats.map((seat) => ({ ...ordersAccount(seat), ...battlesAccount(seat) }));
  const rows = Object.keys(accounts[0])
    .filter((name) => !RARE.includes(name) || accounts.some((account) => account[name]))
    .map((name) => [name, ...accounts.map((account) => brief(account[name]))]);
  return grid("ledger", ["So far", ...seats.map(who)], rows);
}

function ordersAccount(seat) {
  const { view, step } = store;
  const { upgrade_ordered, downgrade_ordered, training_ordered, attack_sent, masked } = game.kinds;
  const [orders, trained] = [{}, []];
  view.mapOrders(view.orders(step, seat), ({ kind, troops }, at) => {
    orders[kind[at]] = (orders[kind[at]] ?? 0) + 1;
    if (kind[at] === training_ordered) trained.push(headCount(troops, at));
  });
  return {
    "Masked actions": orders[masked] ?? 0,
    Upgrades: orders[upgrade_ordered] ?? 0,
    Downgrades: orders[downgrade_ordered] ?? 0,
    "Troops ordered": sum(trained),
    "Attacks sent": orders[attack_sent] ?? 0,
  };
}

function battlesAccount(seat) {
  const { view, step } = store;
  const account = { "Troops killed": 0, "Troops lost": 0, "Loot taken": 0, "Lost to raids": 0 };
  view.mapReports(view.reportsBy(step, seat), (table, at) => {
    const attacking = table.attacker[at] === seat;
    account[attacking ? "Troops lost" : "Troops killed"] += headCount(table.attackers_lost, at);
    account[attacking ? "Troops killed" : "Troops lost"] += headCount(table.defenders_lost, at);
    account[attacking ? "Loot taken" : "Lost to raids"] += headCount(table.loot, at);
  });
  return account;
}

/** The sum of one row of a field that has a column for each unit or resource. */
const headCount = (columns, index) => columns.reduce((total, column) => total + column[index], 0);
