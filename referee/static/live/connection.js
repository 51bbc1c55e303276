// Staying in touch with the referee, with the screen on. Every message is the whole state, so catching up is only
// connecting again.

import { request } from "../shared/api.js";
import { all, byId } from "../shared/dom.js";

const SILENCE_MS = 7000; // Three heartbeats missed.
const DOZE_MS = 3000;
const RETRY_MS = [250, 500, 1000, 2000];

function showLost(lost) {
  byId("lost").hidden = !lost;
  document.body.classList.toggle("lost", lost);
  for (const screen of all("main")) screen.inert = lost;
}

/**
 * Follows `/api/NAME` until the phone turns out to be unpaired. Returns what to call to start, or start again.
 * `onConnect` is called each time that touch is made.
 */
export function follow(name, onState, onUnpaired = () => {}, onConnect = () => {}) {
  let socket = null;
  let timer = null;
  let attempt = 0;
  let failures = 0;
  let heardAt = 0;
  let following = false;

  function hangUp() {
    attempt += 1;
    clearTimeout(timer);
    if (socket) {
      socket.onmessage = socket.onclose = null;
      socket.close();
      socket = null;
    }
  }

  function retry() {
    hangUp();
    showLost(true);
    timer = setTimeout(connect, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
  }

  function hear(state) {
    heardAt = Date.now();
    clearTimeout(timer);
    // A socket that died with the network may never say so.
    timer = setTimeout(retry, SILENCE_MS);
    showLost(false);
    onState(state);
  }

  async function connect() {
    hangUp();
    following = true;
    const mine = attempt;
    // A refused socket does not say why, so a plain request goes first.
    const answer = await request(name).then(
      (state) => ({ state }),
      (refusal) => ({ status: refusal.status }),
    );
    if (mine !== attempt) return;
    if (answer.status === 401) {
      following = false;
      showLost(false);
      onUnpaired();
    } else if (answer.state) {
      socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/${name}`);
      socket.onmessage = ({ data }) => {
        failures = 0;
        hear(JSON.parse(data));
      };
      socket.onclose = retry;
      hear(answer.state);
      onConnect();
    } else retry();
  }

  document.addEventListener("visibilitychange", () => {
    if (!following || document.hidden || Date.now() - heardAt < DOZE_MS) return;
    showLost(true);
    connect();
  });
  addEventListener("offline", () => following && retry());
  addEventListener("online", () => following && connect());
  return connect;
}

/** Browsers allow it only over HTTPS, or on the referee's own computer. */
export const canKeepAwake = "wakeLock" in navigator;

export function keepAwake() {
  if (!canKeepAwake) return;
  let held = false;
  async function ask() {
    if (held || document.hidden) return;
    held = true;
    try {
      (await navigator.wakeLock.request("screen")).onrelease = () => (held = false);
    } catch {
      held = false; // Refused on a low battery, and by some browsers until the first tap.
    }
  }
  document.addEventListener("visibilitychange", ask);
  document.addEventListener("click", ask);
  ask();
}
