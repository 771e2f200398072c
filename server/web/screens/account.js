// Help, and the player's account.

const setCaretaker = (on) => attempt("caretaker", () => api.call("PUT", "seat/caretaker", { on }));

function moreScreen() {
  const parts = [["help", "Help"], !app.about.local && ["account", "Account"]].filter(Boolean);
  return [segments("more", parts), chosenIn("more", parts) === "help" ? helpPart() : accountPart()];
}

function helpPart() {
  const { local } = app.about;
  const { ending, cities_per_step } = game.scenario;
  const turns = cities_per_step === 1 ? "one order" : "an order for each city, up to a limit,";
  return [
    el("h2", "How to play"),
    el(
      "ol.steps",
      el("li", el("b", "Grow. "), "In City, upgrade what makes resources. Each level is a point."),
      el("li", el("b", "Arm. "), "Build what trains troops, and train some."),
      el(
        "li",
        el("b", "Strike. "),
        "Pick a rival on the map and send troops. Winners carry loot home, and a conqueror takes the city.",
      ),
      el("li", el("b", "Win. "), aimText()),
    ),
    note(
      `Like every bot, you give ${turns} in each step of ${duration(game.step_seconds)}, and see only what your cities see. “Plan for later” keeps an order until it is possible, also while you are away. Times are the game's.`,
    ),
    local &&
      note(
        "An order plays its turn at once. P plays or pauses, W waits a turn, and N skips to the next event.",
      ),
    local &&
      ending.steps &&
      !store.state.result &&
      el(
        "details",
        el("summary", "Stop playing"),
        note("You give no more orders, and the game is played to its end."),
        button("finish", "Play to the end", () => skip("end")),
      ),
    el("details", el("summary", "All the rules and numbers"), el("pre", app.rulesText)),
  ];
}

function accountPart() {
  const state = store?.state;
  const signOut = async () => {
    await api.call("DELETE", "sessions/current");
    api.token = null;
    location.reload();
  };
  const change = async () => {
    const given = { old: draft("password.old"), new: draft("password.new") };
    api.token = (await api.call("PUT", "password", given)).token;
    clearDrafts("password.");
    toast("Your password is changed, and all other tokens are revoked.", "good");
  };
  return [
    el("h2", el("bdi", app.me.name)),
    button("sign-out", "Sign out", signOut),
    state &&
      !state.result &&
      section(
        "While you are away",
        note(
          state.caretaker
            ? "A bot is playing your seat."
            : "A bot can play your seat until you take it back.",
        ),
        button("hand-over", state.caretaker ? "Take it back" : "Hand it to a bot", () =>
          setCaretaker(!state.caretaker),
        ),
      ),
    tokenSection(),
    section(
      "Password",
      form(
        "password",
        "Change it",
        change,
        el("input", { hidden: true, autocomplete: "username", value: app.me.name }),
        labelled("Old", passwordField("password.old", false)),
        labelled("New", passwordField("password.new", true)),
      ),
    ),
  ];
}

function tokenSection() {
  const make = async () => {
    const { token } = await api.call("POST", "tokens", { label: draft("token.label") });
    drafts.delete("token.label");
    setDraft("secret.token", token);
  };
  const entry = ({ label, created }) =>
    row(
      el(
        "span",
        el("bdi", label),
        el("small", ` since ${new Date(1000 * created).toLocaleDateString()}`),
      ),
      button(
        `revoke.${label}`,
        "Revoke",
        () => api.call("DELETE", `tokens?${new URLSearchParams({ label })}`),
        { kind: ".small" },
      ),
    );
  return section(
    "Tokens for agents",
    note(
      "With one in FIEFDOM_TOKEN, ",
      el("code", `fiefdom connect ${location.origin} SPEC`),
      " plays your seat.",
    ),
    shownOnce("secret.token", "Copy this token now. It is not shown again."),
    whenFetched(fetched("tokens", "tokens"), (tokens) => rows(tokens.map(entry))),
    el(
      ".inline",
      form(
        "token",
        "Make a token",
        make,
        field("token.label", {
          required: true,
          maxLength: 24,
          placeholder: "What it is for",
          ariaLabel: "What it is for",
        }),
      ),
    ),
  );
}

const shownOnce = (key, words) =>
  drafts.has(key) && el(".secret", el("p", words), el("code", draft(key)));
