// Alliances, wonders, shipments and players' dealings in words.

/** Alliances are lettered as they form: A to Z, then A2. */
const allianceName = (number) =>
  String.fromCharCode(65 + (number % 26)) + (number < 26 ? "" : 1 + Math.floor(number / 26));
const allianceColour = (number) => game.alliance_colours[number % game.alliance_colours.length];

/** An alliance's flag, as on the map. It is hollow for a member who has given notice. */
function flag({ alliance, leaves_second }) {
  const [name, colour] = [allianceName(alliance), allianceColour(alliance)];
  const title = `Alliance ${name}${leaves_second ? `, leaving ${due(leaves_second)}` : ""}`;
  const style = leaves_second ? { borderColor: colour } : { background: colour };
  return el(leaves_second ? "span.flag.leaving" : "span.flag", { title, style }, name);
}

function seatsWords(seats) {
  const names = seats.map((seat) => who(seat));
  const last = names.pop();
  return names.length ? [joined(names, ", "), " and ", last] : last;
}

/** What everyone knows of a player's politics now, and of their city on `tile`. */
function standingWords(seat, tile) {
  const { members, protection, levels } = store.politics;
  const member = members.get(seat);
  return present([
    levels.has(tile) && el("span", `Wonder at level ${levels.get(tile)} of ${game.wonder_levels}`),
    member &&
      el(
        "span",
        [flag(member), " Allied with ", seatsWords(store.view.politics.alliesOf(seat, store.step))],
        member.leaves_second > 0 && `; leaves ${due(member.leaves_second)}`,
      ),
    protection.has(seat) && el("span", `Protection ends ${due(protection.get(seat))}`),
  ]);
}

function shipmentWords({ owner, home, target, recipient, returning, merchants, arrival, cargo }) {
  const load = sum(cargo) ? ` with ${amountWords(cargo)}` : "";
  const goal = [recipient !== owner && [who(recipient), " at "], place(target)];
  const way = returning ? `returning to ${place(home)}` : [`going from ${place(home)} to `, goal];
  return [who(owner), ` has ${counted(merchants, "merchant")} `, way, `${load}, ${due(arrival)}`];
}

function speechWords({ kind, subject, other_player, other_tile }) {
  const hearer = kind === game.kinds.told_allies ? "their allies" : who(other_player);
  const topic = other_tile !== NONE && `, about ${place(other_tile)}`;
  return ["says ", el("q", spaced(game.words[subject])), " to ", hearer, topic];
}

/** A row of the table of affairs. */
function affairWords(affair) {
  const { kind, step, second, player, tile, other_player, other_tile, amount, resources } = affair;
  const { kinds } = game;
  const allies = (when) => seatsWords(store.view.politics.alliesOf(player, when));
  const words = (...rest) => [who(player), ...rest];
  switch (kind) {
    case kinds.invited:
      return words(" invites ", who(other_player));
    case kinds.accepted:
      return words(" allies with ", allies(step) ?? "another");
    case kinds.notice_given:
      return words(` gives notice, to leave in ${duration(amount - second)}`);
    case kinds.parted:
      return words(" parts from ", allies(step - 1) ?? who(other_player));
    case kinds.betrayed:
      return words(" betrays ", who(other_player), `, attacking ${place(other_tile)}`);
    case kinds.delivered:
      return words(
        ` receives ${amountWords(resources)} at ${place(tile)}`,
        other_player !== player && [" from ", who(other_player)],
      );
    case kinds.wonder_rammed:
      return [who(other_player), " rams the wonder of ", who(player), ` to level\u00a0${amount}`];
    case kinds.protection_forfeited:
      return words(" gives up their protection");
    default:
      return words(" ", speechWords(affair));
  }
}
