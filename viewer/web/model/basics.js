// Small helpers that know nothing of the game.

const NONE = -1; // no player, tile or report

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), -Infinity);
const smallest = (numbers) => numbers.reduce((least, number) => Math.min(least, number), Infinity);
const range = (end, start = 0) => Array.from({ length: end - start }, (_, at) => start + at);

/** The red, green and blue of "#rrggbb". */
const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** `colour` with a share of `other` mixed in. */
function blend(colour, other, share) {
  const added = channels(other);
  const mixed = channels(colour).map((own, at) => Math.round(own + share * (added[at] - own)));
  return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** By binary search, how many of the first `length` indices pass a test that fails from some on. */
function countWhile(length, test) {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (test(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `work`, remembering its newest `size` results by their arguments, which are numbers or words. */
function remembered(work, size = 8) {
  const results = new Map();
  return (...given) => {
    const key = given.join();
    if (!results.has(key)) {
      if (results.size >= size) results.delete(results.keys().next().value);
      results.set(key, work(...given));
    }
    return results.get(key);
  };
}

/** A function that says whether its arguments differ from those of its last call. */
function changeDetector() {
  let last = [];
  return (...now) => {
    const changed = now.some((value, at) => value !== last[at]);
    last = now;
    return changed;
  };
}
