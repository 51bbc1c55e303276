// The set-up screen: its tabs, the step that starts a match, and the step for sound and lights.

import { getOnce, post, unlessRefusal } from "../shared/api.js";
import { all, byId } from "../shared/dom.js";
import { changed, choice, field, fill, group } from "../widgets/elements.js";
import { fixtureFields } from "../widgets/fixture.js";
import { invite } from "../widgets/invite.js";
import { toastRefusal } from "../widgets/sheet.js";
import { titled } from "../widgets/words.js";
import { showCalibration } from "./calibration.js";
import { startMatch, state } from "./inputs.js";
import { showViewfinder } from "./viewfinder.js";

export const STEPS = ["camera", "table", "teams", "sound"];
const TALKS = {
  quiet: "Whistle and tones, with words only for scores and questions.",
  normal: "Says each call.",
  chatty: "Also gives margins, and what happens next.",
};

export function showSetUp(board, step) {
  if (changed(byId("steps"), step)) {
    for (const part of all("[data-step]")) part.hidden = !part.dataset.step.includes(step);
    for (const tab of all("#setup > nav a")) {
      if (tab.hash === `#${step}`) tab.setAttribute("aria-current", "step");
      else tab.removeAttribute("aria-current");
    }
    byId("steps").scrollTop = 0;
  }
  byId("setup-invite").hidden = !state.isOwner;
  byId("to-match").hidden = !board.match;
  byId("to-teams").hidden = step !== "table" || !board.table;
  showViewfinder(board, step);
  showCalibration(board);
  showTeams(board);
  showManner(board);
}

const form = byId("fixture");
let book = null;
let read = null;

function showTeams({ table, settings: { fixture } }) {
  byId("no-table").hidden = Boolean(table);
  byId("start").disabled = !table || !book;
  if (!book) {
    getOnce("rules").then((found) => {
      book = found;
      if (state.board) showTeams(state.board);
    }, unlessRefusal);
  } else if (table && changed(form, [table.game, table.kits, fixture])) read = fixtureFields(form, book, table, { fixture });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  startMatch(read());
});

const section = byId("manner");
const set = (change) => post("manner", change).catch(toastRefusal);

const slider = (label, name) =>
  field(label, { name, type: "range", min: 0, max: 100, step: 5, onchange: ({ target }) => set({ [name]: target.value / 100 }) });

const talks = Object.entries(TALKS).map(([talk, about]) =>
  choice(titled(talk), about, { name: "talk", value: talk, onchange: () => set({ talk }) }),
);
fill(section, slider("Volume", "volume"), group("How much it says", talks), slider("Brightness of the lights", "brightness"));

/** Volume, talkativeness and brightness, which take effect at once. */
function showManner({ settings: { manner } }) {
  if (!changed(section, manner)) return;
  for (const input of section.querySelectorAll("input")) {
    if (input.name === "talk") input.checked = input.value === manner.talk;
    else input.value = 100 * manner[input.name];
  }
}

byId("setup-invite").addEventListener("click", invite);
