// The one-tap buttons: overrules, answers and the declarations that apply now.

import { all, byId } from "../shared/dom.js";
import { button, changed, fill, html, nameOf, shrinkToFit, swatch } from "../widgets/elements.js";
import { toast } from "../widgets/sheet.js";
import { TEAMS, titled } from "../widgets/words.js";
import { shownCall } from "./calls.js";
import { isSolo, state, tell } from "./inputs.js";

const SETTLE_MS = 450; // A tap that lands sooner was aimed at what was there before.
const ROOMY = 2;

const settling = new Map();

function settle(row) {
  const buttons = all("button", row);
  for (const each of buttons) each.setAttribute("aria-disabled", "true");
  function settled() {
    for (const each of buttons) each.removeAttribute("aria-disabled");
  }
  clearTimeout(settling.get(row));
  settling.set(row, setTimeout(settled, SETTLE_MS));
}

function tapped({ currentTarget }) {
  if (currentTarget.hasAttribute("aria-disabled")) return toast("That has just changed. Look, then tap again.");
  const { input, team } = currentTarget.dataset;
  return tell(input, team ? { team } : state.board.match.overrules[input]);
}

export function declarationButton(match, team, input) {
  const made = match.declared?.team === team && match.declared.input === input;
  return button([!isSolo() && swatch(team, match.teams[team]), titled(input)], tapped, {
    "data-input": input,
    "data-team": team,
    "aria-label": !isSolo() && `${nameOf(match, team)}: ${titled(input)}`,
    "aria-pressed": made && "true",
  });
}

/** Each is [team, input]. Where both sides may say the same thing, only the side to play is likely to. */
export function declarations(match) {
  const open = TEAMS.flatMap((team) => match.declarations[team].map((input) => [team, input]));
  const isLikely = ([team, input]) => team === match.to_play || !match.declarations[match.to_play].includes(input);
  return { likely: open.filter(isLikely), others: open.filter((each) => !isLikely(each)) };
}

function showDeclarations(match) {
  const row = byId("declarations");
  const open = declarations(match).likely;
  if (!changed(row, [open, match.declared, match.teams, isSolo(), row.clientWidth])) return;
  const buttons = open.map(([team, input]) => declarationButton(match, team, input));
  fill(row, buttons.length ? buttons : html("p", { class: "quiet small" }, "Nothing to declare now"));
  row.classList.toggle("crowded", buttons.length > ROOMY);
  shrinkToFit(row);
  settle(row);
}

export function showPad(match) {
  const latest = match.calls.findLast((call) => !call.notice)?.number;
  if (changed(byId("overrules"), [match.name, latest, shownCall(match)?.number])) settle(byId("overrules"));
  for (const each of all("[data-of-call]")) each.disabled = !(each.dataset.input in match.overrules);
  if (changed(byId("answers"), [match.name, match.question?.number])) settle(byId("answers"));
  showDeclarations(match);
}

for (const each of all("[data-input]")) each.addEventListener("click", tapped);
