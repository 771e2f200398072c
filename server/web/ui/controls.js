// Buttons, fields and toasts. What is typed lives in `drafts`, under the field's key.

const TOAST_MS = 5000;
const MOST_TOASTS = 3;
const drafts = new Map();
const underWay = new Set(); // the keys of buttons whose request has had no answer yet

const draft = (key, otherwise = "") => drafts.get(key) ?? otherwise;
const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

/** A typed count: 0 if it is empty, and NaN if it is no whole number. "1,000" is a thousand. */
function draftCount(key, otherwise = "") {
  const text = String(draft(key, otherwise)).normalize("NFKC").trim();
  return /^(\d{0,12}|\d{1,3}([, ]\d{3}){1,3})$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN;
}

function setDraft(key, value) {
  drafts.set(key, value);
  app.redraw();
}

function clearDrafts(prefix) {
  for (const key of [...drafts.keys()]) if (key.startsWith(prefix)) drafts.delete(key);
}

function field(key, { tag = "input", otherwise = "", ...properties } = {}) {
  const oninput = ({ target }) => setDraft(key, target.value);
  return el(tag, { ...properties, value: draft(key, otherwise), oninput, data: { key } });
}

const countField = (key, label, otherwise) =>
  field(key, { inputMode: "numeric", ariaLabel: label, placeholder: "0", size: 5, otherwise });
const labelled = (words, control) => el("label", el("span", words), control);

/** `choices` are [value, words]. */
function menu(key, choices, value, onChoice = (chosen) => setDraft(key, chosen), ariaLabel = null) {
  const options = choices.map(([one, words]) => el("option", { value: one }, words));
  const onchange = ({ target }) => onChoice(target.value);
  const select = el("select", { onchange, ariaLabel, data: { key } }, options);
  return Object.assign(select, { value });
}

/** The value that a menu has: its draft, while that is still one of the choices. */
const chosenIn = (key, choices, usual = 0) =>
  choices.find(([one]) => String(one) === String(draft(key, null)))?.[0] ?? choices[usual]?.[0];

/** One of a few, side by side. */
function segments(key, choices) {
  const chosen = chosenIn(key, choices);
  const segment = ([value, words]) =>
    el(
      "button",
      { type: "button", ariaPressed: value === chosen, onclick: () => setDraft(key, value) },
      words,
    );
  return choices.length > 1 && el(".segments", { data: { key } }, choices.map(segment));
}

/** Run `work`, which may ask the server, once at a time. What goes wrong becomes a toast. */
async function attempt(key, work) {
  if (underWay.has(key)) return;
  underWay.add(key);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    toast(sentence(error.message), "bad");
  } finally {
    underWay.delete(key);
    app.refresh();
  }
}

/** With a `why`, it is disabled, and says so beneath. */
function button(key, words, work, { why = "", kind = "" } = {}) {
  const onclick = () => attempt(key, work);
  const properties = { type: "button", disabled: Boolean(why), onclick, data: { key } };
  return [
    el(`button.action${kind}`, properties, words),
    Boolean(why) && el("p.why", sentence(why)),
  ];
}

/** Its last control submits it, as does Enter. */
function form(key, words, work, ...fields) {
  const onsubmit = (event) => (event.preventDefault(), attempt(key, work));
  return el("form", { onsubmit, data: { key } }, fields, el("button.action.main", words));
}

function toast(words, kind = "", onclick = null) {
  const element = el(kind ? `p.toast.${kind}` : "p.toast", words);
  element.onclick = () => (element.remove(), onclick?.());
  byId("toasts").append(element);
  if (byId("toasts").children.length > MOST_TOASTS) byId("toasts").firstChild.remove();
  setTimeout(() => element.remove(), TOAST_MS);
}

const row = (...parts) => el(".row", parts);
const rows = (items, none) => (present(items).length ? el(".list", items) : none && note(none));

/** Previous and next, for a list that comes a page at a time from the offset in `key`. */
function pager(key, shown, hasMore = shown === PAGE_ROWS) {
  const start = draft(key, 0);
  return el(
    ".pager",
    start > 0 && link("← Previous", () => setDraft(key, Math.max(0, start - PAGE_ROWS))),
    hasMore && link("Next →", () => setDraft(key, start + PAGE_ROWS)),
  );
}

const PAGE_ROWS = 50;

/** A field that filters such a list. The function gives the query for the server. */
function searchField(key, placeholder) {
  const input = field(`${key}.search`, { type: "search", placeholder, maxLength: 24 });
  input.oninput = ({ target }) => (drafts.delete(key), setDraft(`${key}.search`, target.value));
  return Object.assign(input, { ariaLabel: placeholder });
}

const searchQuery = (key) =>
  new URLSearchParams({ search: draft(`${key}.search`), start: draft(key, 0) });
