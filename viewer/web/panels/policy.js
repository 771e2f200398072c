// What a trained policy thought as it chose: its value estimate and its likeliest actions.

const SHOWN_TURNS = 12; // of one step

function policyPanel() {
  const { view, step, focus } = store;
  const policies = view.policies();
  if (!policies.length) return note("No trained policy plays in this view.");
  const seat = policies.includes(focus) ? focus : policies[0];
  const turns = view.thoughts(seat, step);
  const selectedFirst = turns.toSorted((a, b) => (b.tile === store.tile) - (a.tile === store.tile));
  return [
    el("h2", who(seat)),
    policies.length > 1 && note("Choose a player in the table to see another policy."),
    turns.length
      ? selectedFirst.slice(0, SHOWN_TURNS).map(turnSection)
      : note("It has no turn at this step."),
    turns.length > SHOWN_TURNS &&
      note(`And ${turns.length - SHOWN_TURNS} more. Click a city to see its turn.`),
  ];
}

function turnSection({ tile, player, action, chance, value, likeliest, chances, targets }) {
  const options = likeliest.map((index, at) => [index, chances[at], targets[at]]);
  if (!likeliest.includes(action)) options.push([action, chance, NONE]);
  const rows = options
    .filter(([index]) => index !== NONE)
    .map(([index, likelihood, target]) => {
      const taken = index === action;
      const name = el(taken ? "code.taken" : "code", game.actions[index]);
      return [
        [name, target !== NONE && el("small", ` ${place(target)}`)],
        bar(likelihood, taken ? game.colour(player) : undefined),
        `${(100 * likelihood).toFixed(1)}%`,
      ];
    });
  const city = link(place(tile), () => store.set({ tile, tab: "city" }));
  return el(
    "section.turn",
    el(
      ".estimate",
      el("span", "Current city ", city),
      !Number.isNaN(value) && el("span", "Value ", el("b", signed(value))),
    ),
    grid("choices", ["likeliest actions; ✓ was taken", "", "chance"], rows),
  );
}
