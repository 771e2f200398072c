// The turning points of politics: alliances, betrayals and wonders.

/** In a crowd, alliances are too many to tell, but for the followed player's. */
function allianceMoments({ politics }, focus) {
  const { accepted, notice_given, parted, betrayed } = game.kinds;
  const kinds = {
    [accepted]: "alliance",
    [notice_given]: "notice",
    [parted]: "parting",
    [betrayed]: "betrayal",
  };
  const concerns = ({ player, other_player, step }) =>
    [player, other_player].includes(focus) ||
    [step - 1, step].some((when) => politics.alliesOf(focus, when).includes(player));
  const isTold = (affair) =>
    !game.crowded || (focus === NONE ? affair.kind === betrayed : concerns(affair));
  return politics
    .affairsOf([accepted, notice_given, parted, betrayed])
    .filter(isTold)
    .map((affair) => ({
      step: affair.step,
      second: affair.second,
      seat: affair.player,
      tile: affair.kind === betrayed ? affair.other_tile : affair.tile,
      kind: kinds[affair.kind],
      words: () => affairWords(affair),
    }));
}

/**
 * Everyone sees a wonder lose levels, but only the two sides know that rams did it. In a crowd, only
 * the first wonder is told, those that are half built, and the followed player's.
 */
function wonderMoments({ politics }, focus) {
  const history = politics.wonderHistory();
  const first = smallest(history.map(({ step }) => step));
  const isTold = (step, level, ...seats) =>
    !game.crowded || step === first || 2 * level >= game.wonder_levels || seats.includes(focus);
  const rammings = politics.affairsOf([game.kinds.wonder_rammed]);
  const wasRammed = ({ step, tile }) =>
    rammings.some((one) => one.step === step && one.tile === tile);
  const changes = history.flatMap((change) => {
    const { step, tile, owner, level, before } = change;
    if (!isTold(step, level, owner, before?.owner)) return [];
    const at = ` at ${place(tile)}`;
    const told = [
      !before && (() => [who(owner), ` begins a wonder${at}`]),
      before?.owner !== owner &&
        before &&
        (() => [who(owner), ` captures the wonder${at} from `, who(before.owner)]),
      level < before?.level &&
        !wasRammed(change) &&
        (() => ["The wonder of ", who(owner), `${at} falls to level ${level}`]),
      level === game.wonder_levels && (() => [who(owner), ` finishes the wonder${at}`]),
    ];
    return present(told).map((words) => ({ step, tile, words, seat: owner, kind: "wonder" }));
  });
  const rammed = rammings.flatMap((affair) => {
    const { step, second, tile, amount, player, other_player: seat } = affair;
    if (!isTold(step, amount, player, seat)) return [];
    return [{ step, second, tile, seat, kind: "wonder", words: () => affairWords(affair) }];
  });
  return [...rammed, ...changes];
}
