// The set-up screen and its steps.

import { showCalibration } from "./calibration.js";
import { byId, changed } from "./dom.js";
import { showManner } from "./manner.js";
import { invite } from "./pairing.js";
import { showTeams } from "./teams.js";
import { showViewfinder } from "./viewfinder.js";

export const STEPS = ["camera", "table", "teams", "sound"];

export function showSetUp(board, step) {
  if (changed(byId("steps"), step)) {
    for (const part of document.querySelectorAll("[data-step]")) part.hidden = !part.dataset.step.includes(step);
    for (const tab of document.querySelectorAll("#setup > nav a")) {
      if (tab.hash === `#${step}`) tab.setAttribute("aria-current", "step");
      else tab.removeAttribute("aria-current");
    }
    byId("steps").scrollTop = 0;
  }
  byId("to-match").hidden = !board.match;
  byId("to-teams").hidden = step !== "table" || !board.table;
  showViewfinder(board, step);
  showCalibration(board);
  showTeams(board);
  showManner(board);
}

byId("setup-invite").addEventListener("click", invite);
