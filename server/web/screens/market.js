// Exchanging and trading resources, and the merchants.

const canExchange = () =>
  game.resources.length > 1 && Object.values(game.rules.buildings).some((one) => one.exchange);
const hasMarket = () => canExchange() || Boolean(game.rules.shipments);

function marketScreen() {
  const { city, state } = store;
  const price = ([name, worth]) =>
    row(el("span", resourceIcon(name), spaced(name)), el("b", worth.toFixed(2)));
  return [
    el("h2", "Market"),
    city && canExchange() && dealForm(city),
    game.rules.market &&
      section(
        "World prices",
        rows(Object.entries(state.politics.prices).map(price)),
        note("A trade moves them against the trader, and they drift back."),
      ),
    game.rules.shipments &&
      section(
        "Merchants",
        rows(store.politics.shipments.map((one) => row(el("span", shipmentWords(one))))),
        note("To send stock, pick a city on the map and choose Ship."),
      ),
  ];
}

function dealForm(city) {
  const verbs = [game.rules.market && ["trade", "World market"], ["exchange", "Fixed rate"]].filter(
    Boolean,
  );
  const resources = game.resources.map((name) => [name, spaced(name)]);
  const [verb, give] = [chosenIn("deal", verbs), chosenIn("deal.give", resources)];
  const others = resources.filter(([name]) => name !== give);
  const [receive, amount] = [chosenIn("deal.receive", others), draftCount("deal.amount")];
  const order = { verb, city: city.place, give, receive, amount };
  const offer =
    amount > 0 ? previewOf("deal", order) : { refusal: "type how much to give, as a whole number" };
  return [
    segments("deal", verbs),
    el(
      ".inline",
      labelled("Give", countField("deal.amount", "How much to give")),
      labelled("of", menu("deal.give", resources, give)),
      labelled("for", menu("deal.receive", others, receive)),
    ),
    offer.gives && el("p.gain", sentence(`that ${offer.gives}`)),
    offerButton("do.deal", "Trade", offer, () => drafts.delete("deal.amount")),
  ];
}
