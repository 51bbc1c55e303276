// A corrected match is a new page. The reader's place is carried over to it.

import { announce } from "./api.js";
import { reveal, rowAt } from "./calls.js";
import { byId } from "./dom.js";
import { chosenFilters, filter } from "./filters.js";
import { playhead, seek } from "./replay.js";

/** Never resolves, so that whatever is waiting on it stays switched off until the new page comes. */
export function reloadAt(row) {
  const place = { filters: chosenFilters(), playhead, row: row?.id, top: row?.getBoundingClientRect().top };
  history.scrollRestoration = "manual";
  history.replaceState({ place }, "", location.pathname);
  location.reload();
  return new Promise(() => {});
}

function returnTo(place) {
  const row = place.row && rowAt(place.row);
  history.replaceState(null, "");
  filter(place.filters, row);
  Object.assign(playhead, place.playhead);
  seek(playhead.t);
  if (row) {
    reveal(row);
    scrollBy(0, row.getBoundingClientRect().top - Math.max(place.top, row.getBoundingClientRect().top));
  }
  // The browser has done with scrolling by then, and may remember the place for Back and Reload again.
  addEventListener("pageshow", () => setTimeout(() => (history.scrollRestoration = "auto")), { once: true });
  announce(`Corrected. The score is ${byId("notice").dataset.score}.`);
}

if (history.state?.place) returnTo(history.state.place);
