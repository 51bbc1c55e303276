// Opening a call, by a tap or by its address.

import { mountClip, unmountClip } from "./clip.js";
import { byId, onClick } from "./dom.js";
import { chosenFilters, filter } from "./filters.js";

/** The address of a call that was replaced leads to the one that took its place. */
export const rowAt = (id) => byId(id)?.closest("#list > li");

export function reveal(row) {
  if (row.hidden) filter(chosenFilters(), row);
  row.firstElementChild.open = true;
  row.querySelector("summary").focus({ preventScroll: true });
  row.scrollIntoView();
}

function revealAt(hash) {
  const row = rowAt(hash.slice(1));
  if (row) reveal(row);
}

function toggled({ target }) {
  const place = target.querySelector("[data-clip]");
  if (!place) return;
  unmountClip(place);
  if (target.open) mountClip(place);
}

// Neither event bubbles.
byId("list").addEventListener("toggle", toggled, true);
byId("list").addEventListener("error", ({ target }) => target.matches("img") && target.remove(), true);
// Following a link to the address that the page already has is no change of address.
onClick('a[href^="#call-"]:not(.watch)', (link) => revealAt(link.getAttribute("href")));
addEventListener("hashchange", () => revealAt(location.hash));
revealAt(location.hash);
