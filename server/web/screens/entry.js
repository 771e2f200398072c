// Before the game, and after it: signing in, taking a seat, and the result.

function welcomeScreen() {
  const { name, local } = app.about;
  const title = [
    el("h2", "Welcome to Fiefdom"),
    note(`Grow cities, train troops, and capture your rivals' cities. This world plays ${name}.`),
  ];
  if (local)
    return [
      title,
      el("p.bad", "Open the whole address that fiefdom play printed, with its token."),
    ];
  const modes = [
    ["register", "Register"],
    ["sign-in", "Sign in"],
  ];
  const isNew = chosenIn("entry", modes) === "register";
  const invitation = isNew && sessionStorage.getItem("invitation");
  const enter = async () => {
    const given = { name: draft("entry.name"), password: draft("entry.password") };
    if (invitation) given.invitation = invitation;
    api.token = (await api.call("POST", isNew ? "accounts" : "sessions", given)).token;
    sessionStorage.removeItem("invitation");
    clearDrafts("entry.");
    app.start();
  };
  return [
    title,
    segments("entry", modes),
    invitation && el("p.gain", "This account will be an administrator."),
    form(
      "enter",
      isNew ? "Register" : "Sign in",
      enter,
      labelled(
        "Name",
        field("entry.name", { required: true, maxLength: 24, autocomplete: "username" }),
      ),
      labelled(
        isNew ? "Password, of 8 characters or more" : "Password",
        passwordField("entry.password", isNew),
      ),
    ),
  ];
}

const passwordField = (key, isNew) =>
  field(key, {
    type: "password",
    required: true,
    minLength: isNew ? 8 : 0,
    maxLength: 256,
    autocomplete: isNew ? "new-password" : "current-password",
  });

const ARROWS = ["↖", "↑", "↗", "→", "↘", "↓", "↙", "←"];
const COMPASS_ROWS = [0, 1, 2, 7, NONE, 3, 6, 5, 4];

function joinScreen() {
  if (!app.me.can_join)
    return [el("h2", "No seat is free"), note("This world is full, or its game is over.")];
  const nation = chosenIn(
    "join.nation",
    game.nations.map(({ name }) => [name]),
  );
  const direction = draft("join.direction", null);
  const choice = (key, value, chosen, properties, ...words) =>
    el(
      "button",
      {
        type: "button",
        ariaPressed: value === chosen,
        onclick: () => setDraft(key, value),
        ...properties,
      },
      words,
    );
  const nationChoice = (one) =>
    choice(
      "join.nation",
      one.name,
      nation,
      {},
      el("b", named(one)),
      el("small", game.rules.nations[one.name].description),
    );
  const point = (index) => {
    const name = game.directions[index] ?? null;
    return choice(
      "join.direction",
      name,
      direction,
      { ariaLabel: name ?? "any", title: name ?? "any" },
      ARROWS[index] ?? "any",
    );
  };
  const join = async () => {
    await api.call("POST", "seat", { nation, direction, city: draft("join.city").trim() || null });
    clearDrafts("join.");
    app.show("city");
  };
  return [
    el("h2", "Found your first city"),
    form(
      "join",
      "Found my city",
      join,
      section("Your nation", el(".choices", game.nations.map(nationChoice))),
      game.directions.length > 0 &&
        section(
          "Where, from the middle of the map",
          el(".choices.compass", COMPASS_ROWS.map(point)),
        ),
      labelled("Its name, if you like", field("join.city", { maxLength: 24 })),
    ),
  ];
}

function resultTitle() {
  const { rank, outcome, ending } = store.state.result;
  if (!ending) return "You are out of the game";
  if (game.players.length > 2 && !game.has_teams)
    return rank === 1 ? "Victory" : `You finish in place ${rank}`;
  return outcome > 0 ? "Victory" : outcome < 0 ? "Defeat" : "A draw";
}

function resultScreen() {
  const { result, cities, clock, score } = store.state;
  const { replay, replay_file, can_join } = app.me;
  const endings = {
    time: "as its time ran out",
    players_out: "as enough players were out",
    ...{ conquest: ENDINGS.conquest, wonder: ENDINGS.wonder },
  };
  const how =
    result.ending &&
    `The game ended ${endings[result.ending] ?? ENDINGS[result.ending]}, after ${duration(clock.second)}.`;
  return el(
    ".result",
    el("p.trophy", result.outcome > 0 ? "🏆" : "🏳️"),
    el("h2", resultTitle()),
    how && note(how),
    app.me.faults.map((fault) => el("p.bad", `This result says little: ${fault}.`)),
    grid("aftermath", null, [
      ["Place", `${result.rank} of ${whole(game.players.length)}`],
      ["Outcome", `${signed(result.outcome)}, from −1 to +1, as an agent's is scored`],
      ["Cities", whole(cities.length)],
      ["Points", whole(sum(cities.map((city) => city.points)))],
      ...(score === null ? [] : [["Score", `${whole(score)}. ${aimText()}`]]),
    ]),
    app.about.local &&
      (replay
        ? el("a.action.main", { href: replay, target: "_blank" }, "Watch the replay")
        : note("Making the replay…")),
    replay &&
      note(
        replay_file
          ? `It is saved as ${replay_file}.`
          : "Its file could not be written: see the terminal.",
      ),
    can_join && el("button.action.main", { onclick: () => app.show("join") }, "Start again"),
  );
}
