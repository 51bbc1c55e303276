// The list of calls: filtering it by team, kind and closeness, and opening a call by a tap or by its address.

const filterForm = byId("filters");
const ticks = new Map(all(".ticks > use").map((tick) => [tick.dataset.row, tick]));

const chosenFilters = () => Object.fromEntries(new FormData(filterForm));

/** Each choice is a class that a row must have. `spared` is shown whatever they are. */
function filter(choices, spared = null) {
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

const unmounts = new Map();

/** The address of a call that was replaced leads to the one that took its place. */
const rowAt = (id) => byId(id)?.closest("#list > li");

function reveal(row) {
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
