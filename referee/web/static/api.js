// Requests to the referee.

const PATIENCE_MS = 10_000;

/** Its message is a sentence for the players. The status is 0 if there was no answer. */
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function request(path, options, read, patienceMs = PATIENCE_MS) {
  const abandon = new AbortController();
  const timer = setTimeout(() => abandon.abort(), patienceMs);
  try {
    const response = await fetch(`/api/${path}`, { ...options, cache: "no-store", signal: abandon.signal });
    if (response.ok) return await read(response);
    const { error } = await response.json().catch(() => ({}));
    throw new Refusal(error ?? "The referee could not do that.", response.status);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal("The referee did not answer. Check the Wi-Fi.", 0);
  } finally {
    clearTimeout(timer);
  }
}

const json = (response) => response.json();

export const get = (path) => request(path, {}, json);

export const getPicture = (path) => request(path, {}, (response) => response.blob());

export const post = (path, body = {}, patienceMs = undefined) =>
  request(
    path,
    { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) },
    json,
    patienceMs,
  );

const kept = new Map();

/** For the rule book, which does not change while the referee runs. */
export function getOnce(path) {
  if (!kept.has(path)) {
    kept.set(path, get(path));
    kept.get(path).catch(() => kept.delete(path));
  }
  return kept.get(path);
}

/** Repeats `step` while `wanted()`, never two at once. Returns what to call when it may be wanted again. */
export function polling(wanted, step, everyMs) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    try {
      while (wanted() && !document.hidden) {
        await step().catch(unlessRefusal);
        await new Promise((resolve) => setTimeout(resolve, everyMs));
      }
    } finally {
      running = false;
    }
  };
}

/** For requests that will be made again anyway. */
export function unlessRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}
