// Giving orders, and those that wait for their turn.

const waitingIn = (city) =>
  store.state.orders.filter(
    ({ state, order }) => state === "waiting" && tileOf(order.city) === tileOf(city.place),
  );

async function give(order, planned = false) {
  const { state } = await api.call("POST", "orders", { order, planned });
  const when = planned ? "as soon as it is possible" : "at your next turn";
  if (state === "waiting") toast([orderText(order), `: ${when}.`]);
}

/** Why no order at all can be given, or "". */
function obstacle() {
  const { result, caretaker } = store.state;
  if (result) return result.ending ? "the game is over" : "you are out of the game";
  return caretaker ? "a bot has your seat; take it back first" : "";
}

/** The button for a preview's order. One that has to wait is planned instead. */
function offerButton(key, words, { order, refusal, can_be_planned }, after = () => {}) {
  if (refusal && can_be_planned && !obstacle()) {
    const plan = button(key, "Plan for later", async () => after(await give(order, true)));
    return [plan, el("p.why", sentence(refusal))];
  }
  const why = obstacle() || refusal;
  return button(key, words, async () => after(await give(order)), { why, kind: ".main" });
}

/** The server's preview of an order that is being put together, once it is of just that order. */
function previewOf(key, order) {
  const answer = fetched(key, "preview", { order });
  const isOf = ([name, value]) => JSON.stringify(answer.order[name]) === JSON.stringify(value);
  if (answer?.error) return { order, refusal: answer.error, cost: {} };
  if (answer && Object.entries(order).every(isOf)) return answer;
  return { cost: {}, ...answer, order, refusal: answer?.refusal ?? "" };
}

const orderButton = (key, words, order) => offerButton(key, words, previewOf(key, order));

function waitingRow({ key, order, planned }) {
  const cancel = () => api.call("DELETE", `orders/${key}`);
  return row(
    el(
      "span",
      orderText(order),
      el("small", planned ? " once it is possible" : " at your next turn"),
    ),
    button(`cancel.${key}`, "Cancel", cancel, { kind: ".small" }),
  );
}
