// Cities, costs and orders in words.

const RESOURCE_ICONS = new Map(
  Object.entries({
    gold: "🪙",
    wood: "🪵",
    stone: "🪨",
    clay: "🧱",
    silver: "🥈",
    iron: "⛓️",
    steel: "⛓️",
    crop: "🌾",
    food: "🌾",
  }),
);

const resourceIcon = (name) => el("span.icon", RESOURCE_ICONS.get(name) ?? "📦");
const thingName = (kind, name) => named(game.thing(kind, name));
const at = (where) => place(tileOf(where));
/** The server's own bots are called so. */
function botTag(seat) {
  const { bot, person } = game.players[seat];
  return bot && (person || app.about.local) && el("span.tag", "bot");
}

const player = (seat) => [who(seat), botTag(seat)];

const plainCityName = (where) => store.state.city_names[where.join()] ?? at(where);
const cityName = (where) => el("bdi", plainCityName(where));
const cityLink = (where) => link(cityName(where), () => app.select(tileOf(where)));

const byDistance = (cities, from = store.city) =>
  from
    ? cities.toSorted(
        (a, b) => game.distance(from.place, a.place) - game.distance(from.place, b.place),
      )
    : cities;

/** What a preview costs. That which the current city lacks is marked. */
function priceTags({ cost, population, seconds }) {
  const { city } = store;
  const tag = (short, title, ...words) => el(short ? "span.bad" : "span", { title }, words);
  return el(
    ".price",
    Object.entries(cost)
      .filter(([, amount]) => amount)
      .map(([name, amount]) =>
        tag(amount > store.stockOf(city, name), name, resourceIcon(name), whole(amount)),
      ),
    population > 0 &&
      tag(population > city.housing - city.population, "population", `👥 ${population}`),
    seconds > 0 && tag(false, "time", `⏳ ${duration(seconds)}`),
  );
}

function troopTags(troops, none = "none") {
  const tags = Object.entries(troops)
    .filter(([, count]) => count)
    .map(([name, count]) => el("span", `${whole(count)} `, thingName("units", name)));
  return el("span.troops", tags.length ? tags : none);
}

function orderText(order) {
  const { verb, target } = order;
  const goal = target && cityName(target);
  const deal = () => `${whole(order.amount)} ${order.give} for ${order.receive}`;
  const words = {
    upgrade: () => thingName("buildings", order.building),
    downgrade: () => thingName("buildings", order.building),
    train: () => [`${whole(order.count)} `, thingName("units", order.unit)],
    research: () => thingName("technologies", order.technology),
    exchange: deal,
    trade: deal,
    ship: () => ["to ", goal],
    accept: () => who(order.player),
    say: () => el("q", spaced(order.word)),
  };
  return [verb[0].toUpperCase(), verb.slice(1), " ", words[verb]?.() ?? goal];
}
