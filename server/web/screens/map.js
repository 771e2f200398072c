// The selected tile, and what can be sent there. With none, the neighbours.

const LISTED_NEIGHBOURS = 12;

function mapScreen() {
  const { tile, view, state } = store;
  if (tile === NONE) return neighbourList();
  const known = view.known.get(tile);
  const back = link("← Neighbours", () => app.select(NONE));
  if (!known) return [back, emptyTile(placeOf(tile))];
  const own = known.owner === state.player;
  const open = () => ((store.city = known), app.show("city"));
  return [
    back,
    el(
      "h2",
      known.event
        ? thingName("events", known.event)
        : [!state.city_names[known.place.join()] && "City at ", cityName(known.place)],
    ),
    el("p.facts", cityFacts(known)),
    known.owner !== null && standingWords(known.owner, tile).map((words) => el("p.facts", words)),
    own && el("p", el("button.action.main", { onclick: open }, "Open this city")),
    store.city && tile !== tileOf(store.city.place) && sending(known),
    store.city && !own && known.owner !== null && diplomacy(known),
  ];
}

function cityFacts({ owner, nation, points, place: where, troop_population }) {
  const away = store.city && game.distance(store.city.place, where);
  const facts = present([
    owner !== null && [
      el("span", player(owner)),
      el("span", thingName("nations", nation)),
      counted(points, "point"),
    ],
    troop_population !== undefined && `troops of population ${whole(troop_population)}`,
    away > 0 && `${away.toFixed(1)} tiles away`,
  ]);
  return joined(facts, " · ");
}

function neighbourList() {
  const { rivals, events, allies, cities } = store.state;
  const entry = (city) =>
    el(
      "button.row",
      { onclick: () => app.select(tileOf(city.place)), data: { key: `go.${city.place}` } },
      el(
        "span",
        city.event ? thingName("events", city.event) : player(city.owner),
        " ",
        cityName(city.place),
      ),
      el(
        "small",
        !city.event && `${counted(city.points, "point")} · `,
        store.city && `${game.distance(store.city.place, city.place).toFixed(1)} tiles`,
      ),
    );
  const part = (title, some) =>
    some.length > 0 &&
    section(title, rows(byDistance(some).slice(0, LISTED_NEIGHBOURS).map(entry)));
  const legend = (terrain) =>
    row(el("span", swatch(terrain), spaced(terrain.name)), el("small", terrain.effects.join("; ")));
  return [
    note(
      "Pick a city on the map to send troops there, or an empty tile to found a city. Drag to pan, and scroll or pinch to zoom.",
    ),
    part("Rivals", rivals),
    part("Event tiles", events),
    part("Allies", allies),
    cities.length > 1 && part("Your cities", cities),
    game.terrains.length > 0 && section("Terrain", rows(game.terrains.map(legend))),
  ];
}

function emptyTile(target) {
  const terrain = store.scene.land?.at(tileOf(target));
  const hostile =
    game.hostile_slots > 0 &&
    store.city &&
    [...store.state.incoming, ...store.state.reports].some(
      ({ source }) => tileOf(source) === tileOf(target),
    );
  if (hostile)
    return [el("h2", `A city out of sight, at ${at(target)}`), sending({ place: target })];
  const offer = store.city && previewOf("found", { verb: "found", city: store.city.place, target });
  return [
    el("h2", terrain ? named(terrain) : "Land", ` at ${at(target)}`),
    terrain && el("p.facts", terrain.effects.join("; ")),
    offer &&
      section(
        "Found a city here",
        note(
          "It stands at once, and ",
          cityName(store.city.place),
          " pays. Further away costs more.",
        ),
        priceTags(offer),
        offerButton("found", "Found a city", offer),
      ),
  ];
}

function sending(known) {
  const { city, state } = store;
  const friendly =
    known.owner === state.player ||
    known.troop_population !== undefined ||
    state.allies.some((one) => one.owner === known.owner);
  const choices = [
    !friendly && ["attack", "Attack"],
    !friendly && game.rules.combat.kind === "blended" && ["raid", "Raid"],
    known.nation && game.rules.caps.supports > 0 && ["support", "Support"],
    known.nation && game.rules.shipments && ["ship", "Ship"],
  ].filter(Boolean);
  const key = friendly ? "errand.friend" : "errand.rival";
  const errand = chosenIn(key, choices);
  const ends = { city: city.place, target: known.place };
  if (!errand) return null;
  return section(
    ["Send from ", cityName(city.place)],
    segments(key, choices),
    errand === "ship" ? cargoForm(ends) : troopForm(ends, errand),
  );
}

/** A field for each thing that is `held`, and the counts that have been typed. */
function amountFields(prefix, held, label) {
  const names = Object.keys(held).filter((name) => held[name]);
  const typed = names.map((name) => [name, draftCount(`${prefix}.${name}`)]);
  const entry = (name) =>
    row(
      el("span", label(name)),
      link(`all ${whole(held[name])}`, () => setDraft(`${prefix}.${name}`, String(held[name]))),
      countField(`${prefix}.${name}`, `How many ${spaced(name)}`),
    );
  const counts = Object.fromEntries(typed.filter(([, count]) => count));
  const unread = typed.some(([, count]) => Number.isNaN(count));
  const fault = unread ? "type whole numbers" : headCount(counts) ? "" : "type how much to send";
  return { fields: names.map(entry), counts, fault };
}

function troopForm(ends, errand) {
  const { garrison } = store.city;
  const { fields, counts, fault } = amountFields("troops", garrison, (name) =>
    thingName("units", name),
  );
  const verb = errand === "support" ? "support" : "attack";
  const orderOf = (troops) => ({ verb, ...ends, troops, ...(errand === "raid" && { raid: true }) });
  const offer = previewOf("march", orderOf(fault ? { [game.unit_names[0]]: 1 } : counts));
  const refusal = fields.length ? fault : "there are no troops at home; train some in the city";
  const words = { attack: "Attack", raid: "Raid", support: "Send support" }[errand];
  return [
    rows(fields),
    !fault && offer.seconds > 0 && arrival(offer),
    offerButton("send", words, refusal ? { refusal } : offer, () => clearDrafts("troops.")),
    verb === "attack" && estimate(offer, !fault),
  ];
}

function arrival({ seconds }) {
  const about = game.terrains.length && game.fog ? "about " : "";
  const when = duration(store.state.clock.second + seconds);
  return el("p.gain", `⏳ Arrives in ${about}${duration(seconds)}, at ${when} on the clock.`);
}

function estimate({ intel, battle }, hasTroops) {
  if (!intel)
    return section(
      "Estimate",
      note("No report tells of its defences. An army that survives brings one."),
    );
  const age = store.state.clock.second - intel.second;
  return section(
    game.fog ? `Estimate, from a report ${duration(age)} old` : "Estimate",
    grid("intel", null, [
      ["Defenders", troopTags(intel.troops)],
      ["Wall", `level ${intel.wall_level}`],
      ["Stock", amountWords(amountList(intel.stock))],
      ...(hasTroops && battle
        ? [
            [
              "Result",
              el(
                battle.attack_won ? "b.good" : "b.bad",
                battle.attack_won ? "You would win" : "You would not win",
              ),
            ],
            ["You lose", troopTags(battle.attackers_lost, "nobody")],
            ["They lose", troopTags(battle.defenders_lost, "nobody")],
          ]
        : []),
    ]),
    note("More defenders may have come by the time that you arrive."),
  );
}

function cargoForm(ends) {
  const { fields, counts, fault } = amountFields("cargo", store.city.stock, (name) => [
    resourceIcon(name),
    spaced(name),
  ]);
  const offer = fault
    ? { refusal: fault }
    : previewOf("ship", { verb: "ship", ...ends, cargo: counts });
  const merchants = store.state.politics.merchants[ends.city.join()];
  return [
    note(
      `${counted(merchants, "merchant")} at home, who carry ${whole(game.rules.shipments.load)} each.`,
    ),
    rows(fields),
    offer.seconds > 0 && arrival(offer),
    offerButton("ship", "Ship", offer, () => clearDrafts("cargo.")),
  ];
}

function diplomacy({ owner, place: target }) {
  const city = store.city.place;
  const allied = store.state.allies.some((one) => one.owner === owner);
  const parts = present([
    game.has_alliances &&
      !allied &&
      el("div", orderButton("invite", "Invite into an alliance", { verb: "invite", city, target })),
    canWriteTo(owner) &&
      el(
        "p",
        link("Write a message", () => app.show("mail", { recipient: owner })),
      ),
    game.words.length > 0 && wordButtons(target),
  ]);
  return parts.length > 0 && section("Diplomacy", parts);
}

/** Bots read no messages, but they hear the game's words. Saying one takes a turn. */
function wordButtons(to) {
  const say = (word) =>
    button(
      `say.${word}`,
      spaced(word),
      () => give({ verb: "say", city: store.city.place, word, to }),
      { kind: ".small" },
    );
  return el(".inline", el("span.note", "Say:"), game.words.map(say));
}
