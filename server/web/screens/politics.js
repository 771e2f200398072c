// The player's alliance, and the league table.

function alliesScreen() {
  const { state, city } = store;
  const { allies, invitations, dealings, wonders } = state.politics;
  const { max_size, notice_seconds } = game.rules.alliances;
  const order = (fields) => ({ city: city.place, ...fields });
  const member = (seat) => {
    const { points, cities, leaves_second } = state.politics.league.find(
      (one) => one.player === seat,
    );
    const leaving = leaves_second && el("span.bad", ` leaves ${due(leaves_second)}`);
    return row(
      el("span", player(seat), leaving),
      el("small", `${counted(points, "point")} in ${cities}`, cities === 1 ? " city" : " cities"),
    );
  };
  const invitation = (seat) =>
    row(
      el("span", player(seat), el("small", ` lapses ${due(dealings[seat].their_invitation)}`)),
      el("div", orderButton(`accept.${seat}`, "Accept", order({ verb: "accept", player: seat }))),
    );
  const wonder = (one) =>
    row(
      el("span", player(one.owner), " at ", cityLink(one.place)),
      `level ${one.level} of ${game.wonder_levels}`,
    );
  return [
    el("h2", "Alliance"),
    note(
      `Up to ${max_size} players share their sight, and cannot attack each other. To invite someone, pick their city on the map.`,
    ),
    section(
      "Members",
      rows(allies.length ? [state.player, ...allies].map(member) : [], "You have no allies."),
    ),
    city &&
      allies.length > 0 && [
        game.words.length > 0 && wordButtons(null),
        el(
          "details",
          el("summary", "Leave the alliance"),
          note(`Your allies are told at once, and you leave ${duration(notice_seconds)} later.`),
          orderButton("leave", "Give notice", order({ verb: "leave" })),
        ),
      ],
    city && section("Invitations", rows(invitations.map(invitation), "None is open.")),
    section("Dealings", rows(Object.entries(dealings).map(dealingRow), "None yet.")),
    wonders.length > 0 && section("Wonders", rows(wonders.map(wonder))),
  ];
}

function dealingRow([seat, { own_invitation, word, attacked_second, received }]) {
  const ago = (second) => `${duration(Math.max(0, store.step - second))} ago`;
  const facts = present([
    own_invitation && `your invitation lapses ${due(own_invitation)}`,
    word &&
      `said “${spaced(word.word)}”${word.about ? ` about ${at(word.about)}` : ""} ${ago(word.second)}`,
    attacked_second && `attacked ${ago(attacked_second)}`,
    received > 0 && `shipped you ${whole(received)}`,
  ]);
  return facts.length > 0 && row(el("span", player(Number(seat))), el("small", facts.join("; ")));
}

function leagueScreen() {
  const table = ({ rows: entries, matches, own_rank, players }) => {
    game.learnNames(players);
    const cells = (one) => [
      [
        el("span.rank", one.rank),
        el(one.player === store.state.player ? "span.own" : "span", player(one.player)),
      ],
      one.allies.length > 0 &&
        Object.assign(flag(membershipOf(one)), {
          title: `With ${one.allies.map((seat) => game.players[seat].name).join(", ")}`,
        }),
      whole(one.cities),
      whole(one.points),
      canWriteTo(one.player) &&
        Object.assign(
          link("✉", () => app.show("mail", { recipient: one.player })),
          { ariaLabel: "Write a message" },
        ),
    ];
    return [
      own_rank && note(`You are in place ${whole(own_rank)}.`),
      entries.length
        ? grid("league", ["", "", "cities", "points", ""], entries.map(cells))
        : note("Nobody has that name."),
      pager("league", entries.length, draft("league", 0) + entries.length < matches),
    ];
  };
  return [
    el("h2", "League table"),
    searchField("league", "Find a player"),
    whenFetched(fetched("league", `league?${searchQuery("league")}`), table),
  ];
}
