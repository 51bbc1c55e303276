// The way that a match is refereed. It is offered at the start and under More, and takes effect at once.

import { post } from "../shared/api.js";
import { all, byId } from "../shared/dom.js";
import { changed, choice, fill, group } from "../widgets/elements.js";
import { openSheet, toastRefusal } from "../widgets/sheet.js";
import { state } from "./inputs.js";

const set = (change) => post("manner", change).catch(toastRefusal);

/** Each set of radio buttons on the page needs a `name` of its own. */
function choices(name) {
  const way = (label, about, assistant) =>
    choice(label, about, { name, "data-way": "assistant", value: String(assistant), onchange: () => set({ assistant }) });
  return [
    group(
      "The referee’s manner",
      way("Referee", "Gives every call as it happens.", false),
      way("Assistant", "Keeps the score and the clock, and gives the rest when you ask “Ref?”", true),
    ),
    choice("Solo play", "One person plays both sides, and need not say which is speaking. It is left out of the league table.", {
      type: "checkbox",
      "data-way": "solo",
      value: "true",
      onchange: ({ target }) => set({ solo: target.checked }),
    }),
  ];
}

function tick(manner) {
  for (const input of all("[data-way]")) input.checked = input.value === String(manner[input.dataset.way]);
}

export function showWays({ settings: { manner } }) {
  if (changed(byId("ways"), manner)) tick(manner);
}

export function openWays() {
  openSheet("How to referee", choices("way-now"));
  tick(state.board.settings.manner);
}

fill(byId("ways"), choices("way"));
