// Narrowing the list, and the bar with it, by team, kind and closeness.

import { all, byId, onClick, showIf, write } from "./dom.js";
import { rows } from "./match.js";

const filterForm = byId("filters");
const ticks = new Map(all(".ticks > use").map((tick) => [tick.dataset.row, tick]));

export const chosenFilters = () => Object.fromEntries(new FormData(filterForm));

/** Each choice is a class that a row must have. `spared` is shown whatever they are. */
export function filter(choices, spared = null) {
  for (const select of filterForm.elements) select.value = choices[select.name] ?? "";
  const wanted = Object.values(chosenFilters()).filter(Boolean);
  for (const row of rows) {
    row.hidden = row !== spared && !wanted.every((name) => row.classList.contains(name));
    ticks.get(row.id)?.classList.toggle("filtered", row.hidden);
  }
  const shown = rows.filter((row) => !row.hidden).length;
  write(byId("count"), shown === rows.length ? `All ${rows.length}` : `${shown} of ${rows.length}`);
  showIf(byId("show-all"), shown < rows.length);
  showIf(byId("none-shown"), rows.length > 0 && shown === 0);
}

filterForm.addEventListener("change", () => filter(chosenFilters()));
onClick("#show-all", () => {
  filter({});
  filterForm.elements[0].focus({ preventScroll: true });
});
onClick("[data-only]", (link) => filter(Object.fromEntries(new URLSearchParams(link.dataset.only))));
filter(chosenFilters());
