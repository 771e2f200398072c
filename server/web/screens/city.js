// One of the player's cities: its queues, and what it can build, train and research.

function cityScreen() {
  const { city } = store;
  if (!city) return note("You have no city.");
  const parts = present([["build", "train", game.technologies.length > 0 && "research"]]);
  const choices = parts.map((name) => [name, sentence(name).slice(0, -1)]);
  const draw = { build: buildingCards, train: unitCards, research: researchCards };
  const offers = fetched(`offers.${city.place}`, `cities/${city.place.join("/")}`);
  return [
    cityTitle(city),
    el(".queues", rows(queueRows(city), "Nothing is under way. Choose something below.")),
    segments("part", choices),
    whenFetched(offers, (answer) => draw[chosenIn("part", choices)](city, answer)),
  ];
}

function cityTitle(city) {
  const key = `rename.${city.place}`;
  const rename = async () => {
    await api.call("PUT", `cities/${city.place.join("/")}/name`, { name: draft(key) });
    drafts.delete(key);
  };
  const name = store.state.city_names[city.place.join()];
  const facts = [
    thingName("nations", city.nation),
    ` · ${counted(city.points, "point")} · ${at(city.place)}`,
  ];
  const input = field(key, { maxLength: 24, required: true, ariaLabel: "The city's name" });
  return el(
    ".title",
    drafts.has(key)
      ? el(
          ".inline",
          form("rename", "Rename", rename, input),
          link("Cancel", () => (drafts.delete(key), app.redraw())),
        )
      : el(
          "h2",
          el("bdi", name ?? "Your city"),
          link("Rename", () => setDraft(key, name ?? "")),
        ),
    el("p.facts", facts),
    standingWords(city.owner, tileOf(city.place)).map((words) => el("p.facts", words)),
  );
}

function queueRows(city) {
  const { build_queue, training_queue, study } = city;
  const timed = (second, ...words) => row(el("span", words), el("span.due", due(second)));
  return [
    build_queue.map(({ building, change, finish_second }) =>
      timed(
        finish_second,
        change > 0 ? "Upgrading " : "Taking down ",
        thingName("buildings", building),
      ),
    ),
    training_queue.map(({ unit, count, next_second, seconds_each }) =>
      timed(
        next_second + (count - 1) * seconds_each,
        `Training ${whole(count)} `,
        thingName("units", unit),
      ),
    ),
    study &&
      timed(study.finish_second, "Researching ", thingName("technologies", study.technology)),
    waitingIn(city).map(waitingRow),
  ];
}

function card(key, { icon, name }, corner, ...parts) {
  const picture = el("span.picture", icon || name[0].toUpperCase());
  const title = el("h4", spaced(name), el("span.corner", corner));
  return el("article.card", { data: { key } }, picture, el("div", title, parts));
}

function buildingCards(city, { buildings }) {
  const upgrade = (offer) => {
    const { building } = offer.order;
    const [kind, level] = [game.thing("buildings", building), city.levels[building]];
    const { recruitment, command } = game.rules.buildings[building];
    const uses = [recruitment.length > 0 && "trains troops", command && "sends armies"];
    return card(
      building,
      kind,
      level ? `level ${level}` : "not built",
      !level && uses.some(Boolean) && el("p.note", sentence(present(uses).join(", "))),
      offer.has && el("p.note", `Now ${offer.has}`),
      offer.level > 0 && offer.gives && el("p.gain", `Level ${offer.level}: ${offer.gives}`),
      priceTags(offer),
      offerButton(`upgrade.${building}`, level ? "Upgrade" : "Build", offer),
    );
  };
  const spare = Object.keys(city.levels)
    .filter((name) => city.levels[name])
    .map((name) => [name, spaced(name)]);
  const downgrade = { verb: "downgrade", city: city.place, building: chosenIn("downgrade", spare) };
  const makes = ({ order }) => Object.keys(game.rules.buildings[order.building].production).length;
  return [
    el(".cards", buildings.toSorted((a, b) => Boolean(makes(b)) - Boolean(makes(a))).map(upgrade)),
    spare.length > 0 &&
      el(
        "p",
        link("Take a level down…", () => setDraft("demolish", !draft("demolish"))),
      ),
    draft("demolish") &&
      spare.length > 0 && [
        note("It frees population, and refunds nothing."),
        el(
          ".inline",
          menu("downgrade", spare, downgrade.building),
          orderButton("do.downgrade", "Take down", downgrade),
        ),
      ],
  ];
}

function unitCards(city, { units }) {
  const train = (largest) => {
    const { unit, count: most } = largest.order;
    const [rules, key] = [game.rules.units[unit], `train.${unit}`];
    const count = draftCount(key, "1");
    const times = (amount) => (amount * (count || 1)) / most;
    const { cost, population, seconds } = largest;
    const price = {
      cost: mapValues(cost, times),
      population: times(population),
      seconds: times(seconds),
    };
    const tooMany = count > most && `the city can train ${whole(most)} now`;
    const refusal =
      count > 0 ? largest.refusal || tooMany || "" : "type how many, as a whole number";
    const offer = {
      order: { ...largest.order, count },
      refusal,
      can_be_planned: count > 0 && largest.can_be_planned,
    };
    const defence = Object.entries(rules.defence).map(
      ([type, strength]) => `${strength} v ${spaced(type)}`,
    );
    return card(
      unit,
      game.thing("units", unit),
      `${whole(countOf(city.garrison, unit))} at home`,
      el(
        "p.gain",
        `${sentence(rules.role).slice(0, -1)}: attack ${rules.attack}, speed ${rules.speed}, carries ${rules.carry}`,
      ),
      el("p.note", `Defence ${defence.join(", ") || "none"}`),
      priceTags(price),
      el(
        ".inline",
        countField(key, `How many ${spaced(unit)}`, "1"),
        !largest.refusal && link(`all ${whole(most)}`, () => setDraft(key, String(most))),
        offerButton(`do.${key}`, "Train", offer, () => drafts.delete(key)),
      ),
    );
  };
  return el(".cards", units.toSorted((a, b) => isLocked(city, a) - isLocked(city, b)).map(train));
}

const isLocked = (city, { order }) =>
  Object.entries(game.rules.units[order.unit].requires).some(
    ([name, level]) => city.levels[name] < level,
  );

function researchCards(city, { technologies }) {
  const study = (offer) => {
    const { technology } = offer.order;
    const { description, unlocks, boosts } = game.rules.technologies[technology];
    const known = city.technologies.includes(technology);
    const raised = Object.entries(boosts).flatMap(([what, each]) =>
      Object.entries(each).map(
        ([name, share]) => `+${Math.round(100 * share)}% ${spaced(name)} ${what}`,
      ),
    );
    const opened = [...unlocks.units, ...unlocks.buildings].map(
      (name) => `unlocks ${spaced(name)}`,
    );
    return card(
      technology,
      game.thing("technologies", technology),
      known && "known",
      description && el("p.note", description),
      el("p.gain", [...opened, ...raised].join(", ")),
      !known && [priceTags(offer), offerButton(`research.${technology}`, "Research", offer)],
    );
  };
  return el(".cards", technologies.map(study));
}
