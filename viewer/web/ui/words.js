// Numbers, players, troops, orders and battles in words. Phrases are lists of text and elements.

const WHOLE = new Intl.NumberFormat("en");
const BRIEF = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const whole = (number) => WHOLE.format(number);
const brief = (number) => (Math.abs(number) < 10_000 ? whole(number) : BRIEF.format(number));
const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const spaced = (name) => name.replaceAll("_", " ");
const place = (tile) => `(${game.x(tile)},\u00a0${game.y(tile)})`;
const joined = (phrases, gap) => phrases.flatMap((phrase, at) => (at ? [gap, phrase] : [phrase]));

function duration(seconds) {
  const [days, hours, minutes] = [86_400, 3600, 60].map((unit) => Math.floor(seconds / unit));
  const pair = (large, unit, rest, small) => `${large}${unit}${rest ? ` ${rest}${small}` : ""}`;
  if (days) return pair(days, "d", hours % 24, "h");
  if (hours) return pair(hours, "h", minutes % 60, "m");
  return minutes ? pair(minutes, "m", seconds % 60, "s") : `${seconds}s`;
}

/** How long from the step that is shown until `second`. */
const due = (second) => `in ${duration(Math.max(0, second - game.secondAt(store.step)))}`;

/** Black or white, whichever can be read on a seat's mark. */
function inkOn({ colour, hollow }) {
  const [red, green, blue] = channels(colour);
  return hollow || 0.3 * red + 0.59 * green + 0.11 * blue > 135 ? game.theme.ink : game.theme.paper;
}

/** A seat's mark, as on the map. In a crowd, its number would not fit inside. */
function chip(seat) {
  const player = game.players[seat];
  const size = game.crowded ? 7 : 9;
  const mark = smallPicture(
    svgShape(player.shape, size, { fill: player.colour }),
    player.hollow && svg("circle", { r: 3.5, fill: game.theme.paper }),
    !game.crowded && svg("text", { y: 4, fill: inkOn(player) }, player.label),
  );
  return [mark, game.crowded && el("span.seat", player.label)];
}

const seatWords = (seat) => `Seat ${seat}: ${game.players[seat].agent}`;
const who = (seat) =>
  el("span.who", { title: seatWords(seat) }, chip(seat), el("bdi", game.players[seat].name));

/** The team of a seat. */
function teamWho(seat) {
  const style = { color: game.colour(game.teamOf(seat)[0], "glow") };
  return el("span.who", { style }, `Team ${game.players[seat].team}`);
}

/** A unit, building, nation, technology, terrain or event, with its icon. */
const named = ({ icon, name }) => [icon && el("span.icon", icon), spaced(name)];

/** Each kind of which there is some, with its count. */
const someOf = (kinds, counts) =>
  kinds.map((kind, at) => [kind, counts[at], at]).filter(([, count]) => count);

function listed(names, counts, none) {
  const parts = someOf(names, counts).map(([name, count]) => `${whole(count)} ${spaced(name)}`);
  return parts.join(", ") || none;
}

const troopWords = (troops) => listed(game.unit_names, troops, "no troops");
const amountWords = (amounts) => listed(game.resources, amounts, "nothing");

function cityWords({ tile, owner, nation, event, points }) {
  if (owner === NONE) return [named(game.events[event]), ` at ${place(tile)}`];
  const facts = `${spaced(game.nations[nation].name)}, ${counted(points, "point")}`;
  return [who(owner), ` at ${place(tile)}: ${facts}`];
}

function armyWords({ owner, home, target, mission, raid, arrival, troops, loot }) {
  const name = Object.keys(game.missions).find((key) => game.missions[key] === mission);
  const [from, to, load] = [
    place(home),
    place(target),
    sum(loot) ? ` with ${amountWords(loot)}` : "",
  ];
  const tasks = {
    attack: `${raid ? "raiding" : "attacking"} ${to} from ${from}, ${due(arrival)}`,
    support: `going from ${from} to support ${to}, ${due(arrival)}`,
    stationed: `from ${from}, stationed at ${to}`,
    return: `returning to ${from}${load}, ${due(arrival)}`,
  };
  const task =
    tasks[name] ?? `going from ${from} to ${to}${load} (${spaced(name)}), ${due(arrival)}`;
  return [who(owner), ` has ${troopWords(troops)} ${task}`];
}

const threatWords = ({ home, target, arrival }) =>
  `Unknown troops attacking ${place(target)} from ${place(home)}, ${due(arrival)}`;

/** What an order has its city do. */
function orderWords(order) {
  const { kind, subject, amount, other_tile, other_player, troops, resources } = order;
  const { kinds } = game;
  const target = [other_player !== NONE && [who(other_player), " at "], place(other_tile)];
  const moved = (sign) => amountWords(resources.map((change) => Math.max(0, sign * change)));
  switch (kind) {
    case kinds.upgrade_ordered:
      return ["upgrades ", named(game.buildings[subject]), ` to level ${amount}`];
    case kinds.downgrade_ordered:
      return ["downgrades ", named(game.buildings[subject]), ` to level ${amount}`];
    case kinds.exchanged:
      return `exchanges ${moved(-1)} for ${moved(1)}`;
    case kinds.attack_sent:
      return [order.raid ? "raids " : "attacks ", target, ` with ${troopWords(troops)}`];
    case kinds.support_sent:
      return [
        `sends ${troopWords(troops)} to support `,
        other_player === order.player ? place(other_tile) : target,
      ];
    case kinds.research_ordered:
      return ["researches ", named(game.technologies[subject])];
    case kinds.heading_home:
      return `recalls ${troopWords(troops)} from ${place(other_tile)}`;
    case kinds.founding_paid:
      return `founds a city at ${place(other_tile)}`;
    case kinds.invited:
      return ["invites ", who(other_player)];
    case kinds.accepted:
      return ["accepts the invitation of ", who(other_player)];
    case kinds.notice_given:
      return "gives notice of leaving the alliance";
    case kinds.shipped:
      return [`ships ${moved(-1)} to `, other_player === order.player ? place(other_tile) : target];
    case kinds.traded:
      return `trades ${moved(-1)} for ${moved(1)}`;
    case kinds.said:
    case kinds.told_allies:
      return speechWords(order);
    case kinds.masked:
      return el("span.bad", `tries ${game.actions[subject]}, which is masked, and waits`);
    default:
      return journalWords(order);
  }
}

/** An order that has no wording above, as the journal words it. */
function journalWords({ kind, tile, player, other_tile, other_player, subject, amount, troops }) {
  const { text, subjects } = game.wording[kind];
  const seat = (one) => (one === NONE ? "the event" : who(one));
  const fields = {
    player: seat(player),
    other_player: seat(other_player),
    place: place(tile),
    home: place(tile),
    other_place: place(other_tile),
    troops: troopWords(troops),
    amount: whole(amount),
    result: amount ? "wins" : "does not win",
  };
  const fieldWords = (name) => fields[name] ?? spaced(subjects[subject]);
  return text.split(/\{(\w+)\}/).map((part, at) => (at % 2 ? fieldWords(part) : part));
}

/** A battle in one sentence, from no more than its report tells. */
function battleWords({ attacker, defender, tile, raid, won, captured, attackers, attackers_lost }) {
  const target = [defender !== NONE && [who(defender), " at "], place(tile)];
  const scouting = someOf(game.units, attackers).every(([unit]) => unit.role === "scout");
  const wipedOut = sum(attackers) === sum(attackers_lost);
  if (captured) return [who(attacker), ` captures ${place(tile)} from `, who(defender)];
  if (raid) return [who(attacker), won ? " raids " : " loses a raid on ", target];
  if (won) return [who(attacker), defender === NONE ? " wins at " : " defeats ", target];
  if (scouting) return [who(attacker), wipedOut ? " fails to scout " : " scouts ", target];
  return [who(attacker), defender === NONE ? " is beaten at " : " is beaten by ", target];
}

const knowsDefenders = (report) => report.saw_city || report.side === game.sides.supporter;

function lossWords(report) {
  const lost = (side) => `${whole(sum(report[`${side}_lost`]))} of ${whole(sum(report[side]))}`;
  const defenders = report.side === game.sides.supporter ? "own support" : "defenders";
  const empty = report.won ? "no defenders" : "the empty city held";
  const known = sum(report.defenders) ? `${lost("defenders")} ${defenders}` : empty;
  const loyalty = report.loyalty_lost ? `; loyalty ${game.full_loyalty - report.loyalty_lost}` : "";
  return `Dead: ${lost("attackers")} attackers; ${knowsDefenders(report) ? known : "defenders unknown"}${loyalty}`;
}

const reportWords = (report) => [battleWords(report), el("small", lossWords(report))];

const ENDINGS = {
  conquest: "by conquest",
  players_out: "on points",
  points: "by reaching the points",
  cities_gained: "by cities gained",
  time: "on points",
  wonder: "by finishing a wonder",
};

function goalWords({ seat, score, par }) {
  if (!store.view.opens(seat)) return "The game is over";
  const reached = store.view.series("goal", seat)[game.steps];
  const verb = ["misses", "meets", "beats"][1 + Math.sign(reached - par)];
  return [who(seat), ` ${verb} par: ${spaced(score)} ${whole(reached)}, against ${whole(par)}`];
}

function resultWords() {
  if (game.ending === null) return `The recording stops at step ${whole(game.steps)}`;
  const { forfeiters } = game;
  if (game.goal && game.ending !== "conquest" && !forfeiters.length) return goalWords(game.goal);
  const first = game.seats.filter((at) => game.players[at].rank === 1 && !forfeiters.includes(at));
  const sides = new Set(first.map((seat) => game.players[seat].team)).size;
  const winner = sides === 1 && [(game.has_teams ? teamWho : who)(first[0]), " wins"];
  const draw = sides > 1 && `A draw between ${sides} ${game.has_teams ? "teams" : "players"}`;
  if (forfeiters.length) {
    const blame = forfeiters.length > 1 ? [`${forfeiters.length} players forfeit`] : null;
    return [winner || draw || "Nobody wins", ": ", blame ?? [who(forfeiters[0]), " forfeits"]];
  }
  if (winner) return [winner, ` ${ENDINGS[game.ending] ?? spaced(game.ending)}`];
  return draw || "The game is over";
}
