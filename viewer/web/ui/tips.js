// The tooltip. A mouse brings it up by pointing, and a finger by a tap. The next press hides it.

let byFinger = false; // whether the last press was
let tipShownAt = "";

const tipState = () => [store.viewer, store.step, store.report].join();

/** Show `words` beside the pointer, or nothing if there are none. */
function showTip(event, words) {
  const tip = byId("tip");
  tip.hidden = !words;
  if (tip.hidden) return;
  tipShownAt = tipState();
  fill(tip, words);
  const above = event.clientY - tip.offsetHeight - (byFinger ? 32 : 14);
  tip.style.left = `${clamp(event.clientX - 20, 4, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${above < 4 ? event.clientY + 20 : above}px`;
}

function hideTip() {
  byId("tip").hidden = true;
}

function hideStaleTip() {
  if (tipShownAt !== tipState()) hideTip();
}

/** A finger leaves as it lifts, which is when the tip can first be read. */
function leaveTip({ pointerType }) {
  if (pointerType !== "touch") hideTip();
}

/** Give an element the tip `wordsAt(event)`, and return it. */
function offerTip(element, wordsAt) {
  const show = (event) => showTip(event, wordsAt(event));
  element.addEventListener("click", (event) => byFinger && event.detail && show(event));
  return Object.assign(element, { onpointermove: show, onpointerleave: leaveTip });
}

function bindTips() {
  addEventListener("pointerdown", ({ pointerType }) => {
    byFinger = pointerType === "touch";
    hideTip();
  });
  addEventListener("pointercancel", hideTip); // the finger scrolls the page
  // A browser shows a `title` only to a mouse.
  addEventListener("click", (event) => {
    const title = byFinger && byId("tip").hidden && event.target.closest(".who, .name")?.title;
    if (title) showTip(event, title);
  });
}
