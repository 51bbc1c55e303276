// Requests to the referee.

const PATIENCE_MS = 10_000;
const NO_ANSWER = "The referee did not answer. Check the Wi-Fi.";
const NO_REASON = "The referee could not do that.";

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
    throw new Refusal(error ?? NO_REASON, response.status);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(NO_ANSWER, 0);
  } finally {
    clearTimeout(timer);
  }
}

const json = (response) => response.json();

export const get = (path, patienceMs = undefined) => request(path, {}, json, patienceMs);

export const getPicture = (path) => request(path, {}, (response) => response.blob());

export const post = (path, body = {}, patienceMs = undefined) =>
  request(
    path,
    { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) },
    json,
    patienceMs,
  );

export const remove = (path) => request(path, { method: "DELETE" }, json, 3 * PATIENCE_MS);

/** `fetch` does not tell how much has been sent. */
export const sendFile = (path, file, onProgress, signal) =>
  new Promise((resolve, reject) => {
    const sending = Object.assign(new XMLHttpRequest(), {
      onload: () => (sending.status === 200 ? resolve() : reject(new Refusal(sending.response?.error ?? NO_REASON, sending.status))),
      onerror: () => reject(new Refusal(NO_ANSWER, 0)),
      onabort: () => reject(new Refusal("", 0)),
    });
    sending.upload.onprogress = ({ loaded }) => onProgress(loaded);
    sending.open("POST", `/api/${path}`);
    sending.responseType = "json";
    sending.send(file);
    signal.addEventListener("abort", () => sending.abort());
    if (signal.aborted) sending.abort();
  });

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
