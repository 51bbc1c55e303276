// A sentence that shows for a moment.

import { Refusal } from "./api.js";
import { byId } from "./dom.js";

const SHOWN_MS = 4500;
let timer = null;

export function toast(words) {
  const note = byId("toast");
  // An open sheet covers everything outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(note);
  note.textContent = words;
  clearTimeout(timer);
  timer = setTimeout(() => (note.textContent = ""), SHOWN_MS);
}

export function toastRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
  toast(error.message);
}
