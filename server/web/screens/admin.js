// The administrator's tool.

const ADMIN_PARTS = [
  ["world", "World"],
  ["seats", "Seats"],
  ["accounts", "Accounts"],
  ["log", "Log"],
];
const STRATEGIES = [
  ["", "its own choice"],
  ...["offensive", "defensive", "blitz"].map((one) => [one, one]),
];

function adminScreen() {
  const draw = { world: worldPart, seats: seatsPart, accounts: accountsPart, log: logPart };
  const overview = fetched("overview", "admin/overview");
  return [
    el("h2", "Administration"),
    segments("admin", ADMIN_PARTS),
    whenFetched(overview, draw[chosenIn("admin", ADMIN_PARTS)]),
  ];
}

const agentChoices = (agents) => agents.map((name) => [name, name]);

function worldPart({ clock, lag, seats, people, bots, agents }) {
  const choices = agentChoices(agents);
  const agent = chosenIn("admin.agent", choices, agents.indexOf("npc-v0"));
  const add = async () => {
    toast("Adding a bot. The first of its kind may take a minute to compile.");
    const { name } = await api.call("POST", "admin/seats", { agent });
    toast(`${name} has joined.`, "good");
  };
  const backUp = async () =>
    setDraft("secret.backup", (await api.postOnce("admin/backups")).folder);
  const speed = field("admin.speed", {
    otherwise: clock.speed,
    type: "number",
    min: 0.01,
    step: "any",
    required: true,
  });
  const setSpeed = () => setClock({ speed: Number(draft("admin.speed", clock.speed)) });
  return [
    grid("aftermath", null, [
      [
        "Seats",
        `${whole(people)} of people, ${whole(bots)} of bots, and ${whole(seats - people - bots)} free`,
      ],
      [
        "Clock",
        `${duration(clock.second)}; ${clock.paused ? "paused" : `the last round was ${Math.round(1000 * lag)} ms late`}`,
      ],
    ]),
    section(
      "The clock",
      button(
        "admin.pause",
        clock.paused ? "Let the world go on" : "Pause the world",
        () => setClock({ paused: !clock.paused }),
        { why: clock.over ? "the game is over" : "" },
      ),
      el(
        ".inline",
        form("speed", "Set the speed", setSpeed, labelled("Game seconds in a real one", speed)),
      ),
    ),
    section(
      "Add a bot",
      el(
        ".inline",
        menu("admin.agent", choices, agent, undefined, "Which bot"),
        button("add-bot", "Add", add, { why: people + bots < seats ? "" : "no seat is free" }),
      ),
    ),
    section(
      "Backup",
      note("It copies the world while it runs."),
      button("backup", "Back up now", backUp),
      shownOnce("secret.backup", "It is in the data folder, as:"),
    ),
  ];
}

function seatsPart({ agents }) {
  const entry = ({ seat, name, account, agent, paused, cities, points, is_npc }) => {
    const assign = (changes) =>
      attempt(`assign.${seat}`, () =>
        api.call("PUT", `admin/seats/${seat}`, { agent, paused, ...changes }),
      );
    const choices = [["", account === null ? "nobody" : "its player"], ...agentChoices(agents)];
    const open = draft("admin.npc", null) === seat;
    return el(
      "article.seat-entry",
      { data: { key: `seat.${seat}` } },
      row(
        el("b", el("bdi", name)),
        el(
          "small",
          `seat ${seat} · ${counted(points, "point")} · ${cities} ${cities === 1 ? "city" : "cities"}`,
        ),
      ),
      el(
        ".inline",
        menu(
          `agent.${seat}`,
          choices,
          agent ?? "",
          (chosen) => assign({ agent: chosen || null, paused: false }),
          `Who plays seat ${seat}`,
        ),
        agent &&
          button(`pause.${seat}`, paused ? "Resume" : "Pause", () => assign({ paused: !paused }), {
            kind: ".small",
          }),
        agent &&
          button(`off.${seat}`, "Take off", () => assign({ agent: null }), { kind: ".small" }),
        is_npc &&
          link(open ? "Hide cities" : "Cities", () => setDraft("admin.npc", open ? null : seat)),
      ),
      is_npc && open && npcCities(seat),
    );
  };
  return searchableList("seats", "Find a name or an agent", entry);
}

function searchableList(name, hint, entry) {
  const key = `admin.${name}`;
  const found = fetched(name, `admin/${name}?${searchQuery(key)}`);
  return [
    searchField(key, hint),
    whenFetched(found, (page) => [rows(page.map(entry), "None."), pager(key, page.length)]),
  ];
}

function npcCities(seat) {
  const entry = ({ place: where, chosen, plan }) => {
    const choose = (strategy) =>
      attempt(`strategy.${where}`, () =>
        api.call("PUT", `admin/seats/${seat}/cities/${where.join("/")}`, {
          strategy: strategy || null,
        }),
      );
    const goal = plan.goal ? `${plan.stage}, with the goal ${at(plan.goal)}` : "no goal";
    return row(
      el("span", at(where), el("small", ` ${plan.strategy}; ${goal}`)),
      menu(`strategy.${where}`, STRATEGIES, chosen ?? "", choose, `The strategy of ${at(where)}`),
    );
  };
  return whenFetched(fetched(`npc.${seat}`, `admin/seats/${seat}/cities`), (cities) =>
    rows(cities.map(entry), "It has no city."),
  );
}

function accountsPart() {
  const entry = ({ id, name, admin, banned, seat }) => {
    const reset = async () => {
      if (!confirm(`Give ${name} a new password, and revoke their tokens?`)) return;
      setDraft(`secret.${id}`, (await api.postOnce(`admin/accounts/${id}/password`)).password);
    };
    const ban = () => api.call("PUT", `admin/accounts/${id}/ban`, { banned: !banned });
    const facts = present([
      admin && "administrator",
      seat !== null && `seat ${seat}`,
      banned && "banned",
    ]);
    return el(
      "div",
      { data: { key: `account.${id}` } },
      row(
        el("span", el("bdi", name), el("small", ` ${facts.join(" · ")}`)),
        name !== app.me.name && [
          button(`reset.${id}`, "Reset password", reset, { kind: ".small" }),
          button(`ban.${id}`, banned ? "Lift the ban" : "Ban", ban, { kind: ".small" }),
        ],
      ),
      shownOnce(`secret.${id}`, "Pass this password on now. It is not shown again."),
    );
  };
  return searchableList("accounts", "Find a name", entry);
}

function logPart() {
  const before = draft("log.before", null);
  const line = ({ time, text }) =>
    row(el("bdi", text), el("small.due", new Date(1000 * time).toLocaleString()));
  return whenFetched(
    fetched("log", before ? `admin/log?before=${before}` : "admin/log"),
    (lines) => [
      rows(lines.map(line), "Nothing older is kept."),
      el(
        ".pager",
        before && link("← Newest", () => setDraft("log.before", null)),
        lines.length === PAGE_ROWS &&
          link("Older →", () => setDraft("log.before", lines.at(-1).id)),
      ),
    ],
  );
}
