// The match, as the page holds it.

import { all, byId } from "./dom.js";

export const match = JSON.parse(byId("data").textContent);

export const rows = all("#list > li");

export const timeOf = (row) => Number(row.dataset.t);

export function clock(t, decimals = 0) {
  const units = 10 ** decimals;
  const seconds = Math.floor(Math.max(t, 0) * units + 1e-6) / units;
  const rest = (seconds % 60).toFixed(decimals);
  return `${Math.floor(seconds / 60)}:${seconds % 60 < 10 ? "0" : ""}${rest}`;
}

/** How many of `sorted` are no later than `t`. */
export function countUpTo(sorted, t, time = (each) => each) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (time(sorted[middle]) <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Long series are stored as differences, which are short. */
export function runningTotals(differences) {
  let total = 0;
  return differences.map((difference) => (total += difference));
}
