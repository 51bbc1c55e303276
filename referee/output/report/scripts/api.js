// Requests to the referee, when it is serving this page.

import { all, byId, write } from "./dom.js";
import { match } from "./match.js";

const NOTICE_MS = 6000;
let noticeTimer;

/** Its message is a sentence for the players. */
class Refusal extends Error {}

export async function post(action, body) {
  const response = await fetch(`/api/matches/${encodeURIComponent(match.served.name)}/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Refusal("The referee did not answer. Check the Wi-Fi.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(error ?? "The referee could not do that.");
}

function setBusy(panel, busy) {
  panel.setAttribute("aria-busy", busy);
  for (const button of all("button", panel)) button.disabled = busy;
}

/** Does `work` with the buttons of `panel` off, and shows any refusal there. */
export async function attempt(panel, work) {
  const focused = document.activeElement;
  const refusal = panel.querySelector(".refusal") ?? panel.appendChild(document.createElement("p"));
  refusal.className = "refusal";
  refusal.setAttribute("role", "alert");
  write(refusal, "");
  setBusy(panel, true);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    write(refusal, error.message);
  } finally {
    setBusy(panel, false);
    focused.focus({ preventScroll: true });
  }
}

export function announce(words) {
  write(byId("notice"), words);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => write(byId("notice"), ""), NOTICE_MS);
}
