// The tabs beside the map, and the three of them that are lists.

const ENTRY_HEIGHT = 48;

class Panels {
  list = new LongList(byId("entries"), ENTRY_HEIGHT);
  #subjectChanged = changeDetector();
  #placeChanged = changeDetector();

  constructor() {
    const tabs = usableTabs().filter((tab) => tab !== "policy" || game.policies.length);
    this.tabs = tabs.map((tab) => {
      const onclick = () => store.set({ tab, report: NONE });
      return el(
        "button",
        { role: "tab", data: { tab }, onclick },
        tab[0].toUpperCase() + tab.slice(1),
      );
    });
    byId("tabs").append(...this.tabs);
  }

  draw() {
    const { tab, report, viewer, focus, step } = store;
    for (const button of this.tabs) button.ariaSelected = button.dataset.tab === tab;
    const panels = {
      story: totalsPanel,
      city: cityPanel,
      policy: policyPanel,
      politics: politicsPanel,
    };
    const panel = report === NONE ? (panels[tab] ?? filterNote) : reportPanel;
    const entries =
      report === NONE && { story: storyEntries, battles: battleEntries, orders: orderEntries }[tab];
    fill(byId("panel"), panel());
    byId("panel").classList.toggle("alone", !entries);
    byId("entries").hidden = !entries;
    const turned = this.#subjectChanged(tab, viewer, focus);
    const moved = this.#placeChanged(step, report);
    if (!entries) return;
    const { now, ...list } = entries();
    this.list.show({ ...list, wanted: turned ? (now ?? 0) : moved ? now : undefined });
  }
}

/** Whose entries a list holds. */
function filterNote() {
  const { view, viewer, focus, tab, step } = store;
  const everyone = link("Show everyone's", () => store.set({ chosen: NONE }));
  if (focus === NONE)
    return note(`Everyone's ${tab}, newest first. Choose a player in the table to narrow them.`);
  if (viewer === NONE) return note(`The ${tab} of `, who(focus), ", newest first. ", everyone);
  if (tab === "orders") return note("The orders of ", who(focus), ", newest first.");
  const forgotten = view.reportsBy(step, NONE).length - view.reports(step).length;
  return note(
    "The reports that ",
    who(focus),
    " holds.",
    forgotten > 0 && ` It has forgotten ${whole(forgotten)}.`,
  );
}

function entry(key, step, words, changes) {
  const what = el("span.what", words);
  const overflows = (part) => part.scrollWidth > part.clientWidth;
  const isCut = () =>
    [what, ...what.querySelectorAll("small")].some(overflows) ||
    what.scrollHeight > what.clientHeight + 2;
  const onclick = () => store.set(changes);
  const row = el("button.entry", { data: { key }, onclick }, el("span.when", whole(step)), what);
  return offerTip(row, () => isCut() && [...what.cloneNode(true).childNodes]);
}

function storyEntries() {
  const moments = knownMoments();
  const build = (position) => {
    const { step, words, tile = NONE, report = NONE } = moments[position];
    const row = entry(`moment-${position}`, step, words(), {
      time: step,
      playing: false,
      tile,
      report,
    });
    row.classList.toggle("ahead", step > store.step);
    row.classList.toggle("now", step === store.step);
    return row;
  };
  const now = Math.max(
    0,
    moments.findLastIndex(({ step }) => step <= store.step),
  );
  return { count: moments.length, build, now, empty: "Nothing of note has happened yet." };
}

function battleRow(index) {
  const report = store.view.report(index);
  return entry(`report-${index}`, report.step, reportWords(report), {
    report: index,
    tile: report.tile,
  });
}

function battleEntries() {
  const reports = store.view.reports(store.step, store.focus);
  const build = (position) => battleRow(reports.at(-1 - position));
  return { count: reports.length, build, empty: "No battle yet." };
}

function orderEntries() {
  const orders = store.view.orders(store.step, store.focus);
  const build = (position) => {
    const order = store.view.order(orders.at(-1 - position));
    const words = [who(order.player), ` at ${place(order.tile)} `, orderWords(order)];
    const row = entry(`order-${order.index}`, order.step, words, { tile: order.tile });
    row.classList.toggle("now", order.step === store.step);
    return row;
  };
  return { count: orders.length, build, empty: "No order yet." };
}
