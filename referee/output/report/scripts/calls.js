// Opening a call, by a tap or by its address.

import { mountClip } from "./clip.js";
import { all, byId, onClick } from "./dom.js";
import { chosenFilters, filter } from "./filters.js";

const unmounts = new Map();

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

function toggled({ target: call }) {
  const link = call.querySelector("[data-clip]");
  unmounts.get(call)?.();
  unmounts.set(call, link && call.open ? mountClip(call, link) : null);
}

// This event does not bubble.
byId("list").addEventListener("toggle", toggled, true);
// Following a link to the address that the page already has is no change of address.
onClick('a[href^="#call-"]:not(.watch)', (link) => revealAt(link.getAttribute("href")));
addEventListener("hashchange", () => revealAt(location.hash));
// A long page can be tapped before this runs.
for (const call of all("#list [open]")) toggled({ target: call });
revealAt(location.hash);
