// What is true at the playhead: the time, the score, the last call, and whether the referee could see.

import { byId, showIf, write } from "./dom.js";
import { clock, countUpTo, match, rows, timeOf } from "./match.js";

/** Long enough to notice where a call was made, and over before the restart. */
const RINGED_FOR_S = 2;

const standing = rows.filter((row) => row.dataset.score).sort((a, b) => timeOf(a) - timeOf(b));
let currentRow;

function showCall(row) {
  const link = byId("now-call");
  currentRow?.removeAttribute("aria-current");
  currentRow = row;
  row?.setAttribute("aria-current", "true");
  write(byId("now-score"), row?.dataset.score ?? "0–0");
  write(link, row?.querySelector(".words").textContent ?? "No call yet.");
  if (row) link.href = `#${row.id}`;
  else link.removeAttribute("href");
}

export function showNow(t) {
  const row = standing[countUpTo(standing, t, timeOf) - 1];
  if (row !== currentRow) showCall(row);

  const at = row && t - timeOf(row) < RINGED_FOR_S && row.dataset.at;
  showIf(byId("incident"), at);
  if (at) byId("incident").setAttribute("transform", `translate(${at})`);

  const unseen = match.unseen.find((stretch) => stretch.from_t <= t && t < stretch.to_t);
  showIf(byId("veil"), unseen);
  write(byId("veil"), unseen?.words ?? "");

  write(byId("time"), clock(t));
  byId("scrub").value = t;
  byId("scrub").setAttribute("aria-valuetext", clock(t));
}
