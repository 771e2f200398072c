// Messages to people and to the alliance.

const ALLIANCE = "alliance";
const canWriteTo = (seat) =>
  !app.about.local && seat !== store.state.player && Boolean(game.players[seat].person);

function mailScreen() {
  const before = draft("mail.before", null);
  const page = fetched("mail", before ? `messages?before=${before}` : "messages");
  return [el("h2", "Messages"), whenFetched(page, (answer) => mailbox(answer, before))];
}

function mailbox({ messages, players }, before) {
  game.learnNames(players);
  const { state } = store;
  if (state.unread && messages[0]?.number > app.markedRead) {
    app.markedRead = messages[0].number;
    attempt("read", () => api.call("PUT", "messages/read", { number: app.markedRead }));
  }
  const letter = ({ number, second, sender, recipient, text }) =>
    el(
      sender === state.player ? "article.letter.own" : "article.letter",
      { data: { key: number } },
      el(
        "p.facts",
        player(sender),
        " to ",
        recipient === null ? "the alliance" : who(recipient),
        ` · ${duration(Math.max(0, store.step - second))} ago `,
        sender !== state.player &&
          link("Reply", () => setDraft("recipient", recipient === null ? ALLIANCE : sender)),
      ),
      el("p.text", { dir: "auto" }, text),
    );
  const oldest = messages.at(-1)?.number;
  return [
    composer(Object.keys({ ...state.players, ...players }).map(Number)),
    rows(messages.map(letter), "There are none yet."),
    el(
      ".pager",
      before && link("← Newest", () => setDraft("mail.before", null)),
      oldest > 1 && link("Older →", () => setDraft("mail.before", oldest)),
    ),
  ];
}

function composer(seats) {
  const { politics, allies } = store.state;
  const picked = /^\d+$/.test(draft("recipient")) ? [Number(draft("recipient"))] : [];
  const people = [...new Set([...seats, ...picked])]
    .filter(canWriteTo)
    .map((seat) => [seat, game.players[seat].name]);
  const choices = [
    ...(politics?.allies.length || allies.length ? [[ALLIANCE, "Your alliance"]] : []),
    ...people,
  ];
  if (!choices.length) {
    const league = game.has_alliances ? ", or find one in the league table" : "";
    return note(
      `You can write to a person once you see a city of theirs${league}. Bots read no messages.`,
    );
  }
  const unchosen = [["", "Choose…"], ...choices];
  const recipient = chosenIn("recipient", unchosen);
  const send = async () => {
    await api.call("POST", "messages", {
      recipient: recipient === ALLIANCE ? null : recipient,
      text: draft("letter"),
    });
    drafts.delete("letter");
  };
  const to = Object.assign(menu("recipient", unchosen, recipient), { required: true });
  const text = field("letter", {
    tag: "textarea",
    rows: 3,
    maxLength: 2000,
    required: true,
    ariaLabel: "Your message",
  });
  return form("compose", "Send", send, labelled("To", to), text);
}
