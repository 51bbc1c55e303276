// Requests to the referee, and its refusals.
// The report takes this file in whole, so it may import nothing.

const PATIENCE_MS = 10_000;
const STALLED_MS = 40_000; // Longer than the referee waits for the next piece of a video.
const NO_ANSWER = "The referee did not answer. Check the Wi-Fi.";
const NO_REASON = "The referee could not do that.";

/** A request that failed. Its message is a sentence for the players, and its status is 0 if there was no answer. */
export class Refusal extends Error {
  constructor(message, status, hasPicture = false) {
    super(message);
    this.status = status;
    this.hasPicture = hasPicture;
  }
}

/** Gives what `read` makes of the answer, or throws a `Refusal`. With `patienceMs` null, it waits for ever. */
export async function request(path, { read = (response) => response.json(), patienceMs = PATIENCE_MS, ...options } = {}) {
  const abandon = new AbortController();
  const timer = patienceMs && setTimeout(() => abandon.abort(), patienceMs);
  try {
    const response = await fetch(`/api/${path}`, { ...options, cache: "no-store", signal: abandon.signal });
    if (response.ok) return await read(response);
    const { error } = await response.json().catch(() => ({}));
    throw new Refusal(error ?? NO_REASON, response.status, response.headers.has("Link"));
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(NO_ANSWER, 0);
  } finally {
    clearTimeout(timer);
  }
}

export const post = (path, body = {}, options = {}) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), ...options });

export const asBlob = (response) => response.blob();

export const remove = (path) => request(path, { method: "DELETE", patienceMs: 3 * PATIENCE_MS });

/** Posts a file and reports progress, since `fetch` does not tell how much has been sent. */
export const sendFile = (path, file, onProgress, signal) =>
  new Promise((resolve, reject) => {
    let timer = null;
    const sending = Object.assign(new XMLHttpRequest(), {
      onload: () => (sending.status === 200 ? resolve() : reject(new Refusal(sending.response?.error ?? NO_REASON, sending.status))),
      onerror: () => reject(new Refusal(NO_ANSWER, 0)),
      onabort: () => reject(new Refusal(NO_ANSWER, 0)),
      onloadend: () => clearTimeout(timer),
    });
    // A connection that died while the phone slept may never say so.
    function watch() {
      clearTimeout(timer);
      timer = setTimeout(() => sending.abort(), STALLED_MS);
    }
    sending.upload.onprogress = ({ loaded }) => {
      watch();
      onProgress(loaded);
    };
    watch();
    sending.open("POST", `/api/${path}`);
    sending.responseType = "json";
    sending.send(file);
    signal.addEventListener("abort", () => sending.abort());
    if (signal.aborted) sending.abort();
  });

const kept = new Map();

/** Asks once and keeps the answer. It is for the rule book, which does not change while the referee runs. */
export function getOnce(path) {
  if (!kept.has(path)) {
    kept.set(path, request(path));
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

/** Lets any other error through. As a `catch` by itself, it is for requests that will be made again anyway. */
export function unlessRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}
