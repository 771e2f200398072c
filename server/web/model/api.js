// Talking to the server: requests, the stream of events, and what screens fetch for themselves.

const RETRIES = [300, 1000, 3000]; // milliseconds before each, of a request that got no answer
const ANSWER_MS = 90_000; // a bot may have to be compiled
const SILENCE_MS = 40_000; // the server speaks every 15 s, so by then the stream is broken

class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const freshKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

const api = {
  get token() {
    return localStorage.getItem("token");
  },

  set token(token) {
    if (token) localStorage.setItem("token", token);
    else localStorage.removeItem("token");
  },

  /** Every try has the same key, so the request acts once. */
  async call(method, path, body, retries = RETRIES) {
    const headers = { "Content-Type": "application/json", "Idempotency-Key": freshKey() };
    const request = { method, headers, body: JSON.stringify(body) };
    for (const wait of [...retries, null]) {
      try {
        const answer = await this.send(path, {
          ...request,
          signal: AbortSignal.timeout(ANSWER_MS),
        });
        return answer.status === 204 ? null : await answer.json();
      } catch (error) {
        if (error instanceof Refused) throw error;
        if (wait === null) throw new Refused(0, "the server cannot be reached");
        await pause(wait);
      }
    }
  },

  /** For the routes that keep no key, where a retry would act again. */
  postOnce(path, body) {
    return this.call("POST", path, body, []);
  },

  async send(path, request) {
    const token = this.token && { Authorization: `Bearer ${this.token}` };
    const headers = { ...request.headers, ...token };
    const answer = await fetch(`/api/${path}`, { ...request, headers });
    if (answer.ok) return answer;
    const { error } = await answer.json().catch(() => ({}));
    if (!error && [502, 504].includes(answer.status)) throw new Error("a proxy has no server");
    throw new Refused(answer.status, error ?? `the server answers ${answer.status}`);
  },

  /** Call `onEvent(kind, clock)` for each, until the stream ends or the tab is hidden. */
  async listen(onEvent) {
    const control = new AbortController();
    let timer = setTimeout(() => control.abort(), SILENCE_MS);
    document.addEventListener("visibilitychange", () => control.abort(), {
      signal: control.signal,
    });
    try {
      const answer = await this.send("events", { signal: control.signal });
      const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let text = "", part; !(part = await reader.read()).done;) {
        clearTimeout(timer);
        timer = setTimeout(() => control.abort(), SILENCE_MS);
        const events = (text + part.value).split("\n\n");
        text = events.pop();
        for (const event of events) {
          const [, kind, data] = /event: (\w+)\ndata: (.*)/.exec(event);
          onEvent(kind, JSON.parse(data));
        }
      }
    } catch (error) {
      if (!document.hidden) throw error;
    } finally {
      control.abort();
      clearTimeout(timer);
    }
  },
};

const fetches = new Map();

/**
 * For a screen to call as it draws: the last answer under `name`, or undefined before the first.
 * It asks again once the game or the question has changed. A `body` makes it a POST.
 */
function fetched(name, path, body) {
  if (!fetches.has(name)) fetches.set(name, {});
  const slot = fetches.get(name);
  const question = JSON.stringify([path, body]);
  if (!slot.busy && (slot.question !== question || slot.version !== app.version)) {
    Object.assign(slot, { busy: true, question, version: app.version });
    api
      .call(body ? "POST" : "GET", path, body)
      .catch((error) => ({ error: error.message }))
      .then((answer) => {
        Object.assign(slot, { busy: false, answer });
        app.redraw();
      });
  }
  return slot.answer;
}

/** `draw(answer)`, or what stands in for it. */
function whenFetched(answer, draw) {
  if (answer === undefined) return note("Loading…");
  return answer.error ? el("p.bad", sentence(answer.error)) : draw(answer);
}
