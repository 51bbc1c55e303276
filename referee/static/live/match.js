// The match screen.

import { post } from "../shared/api.js";
import { byId, write } from "../shared/dom.js";
import { nameOf, writeToFit } from "../widgets/elements.js";
import { toastRefusal } from "../widgets/sheet.js";
import { counted } from "../widgets/words.js";
import { openEarlierCalls, showLastCall } from "./calls.js";
import { startMatch, state, tell } from "./inputs.js";
import { measurement } from "./measure.js";
import { openMore } from "./more.js";
import { showPad } from "./pad.js";
import { facing, showPlan } from "./plan.js";
import { showReplay } from "./replay.js";
import { scoreboard } from "./scoreboard.js";

const showScore = scoreboard(byId("scoreboard"));

function trouble({ camera, match }) {
  if (match.over) return "";
  if (camera.state !== "live") return camera.complaint ?? "There is no picture from the camera.";
  return match.blind ? "The referee cannot see the table." : "";
}

function caption(match) {
  const astray = match.ghosts.filter((ghost) => !ghost.there);
  const one = (ghost) => (ghost.team ? `${nameOf(match, ghost.team)} figure` : "Ball");
  if (astray.length === 1) return `${one(astray[0])} to the dashed ring`;
  if (astray.length) return `${counted(astray.length, "piece")} to the dashed rings`;
  if (match.ghosts.length) return `✓ ${match.ghosts.length === 1 ? one(match.ghosts[0]) : "Everything"} in place`;
  const home = nameOf(match, "home");
  return match.home_attacks * facing() > 0 ? `${home} attacking →` : `← ${home} attacking`;
}

export function showMatch(board) {
  const { match } = board;
  showScore(match);
  showReplay(match);
  byId("ask-ref").hidden = !board.settings.manner.assistant || match.over;
  writeToFit(byId("prompt"), match.prompt.words);
  showPlan(match);
  write(byId("caption"), measurement(match) ?? caption(match));
  const wrong = trouble(board);
  byId("trouble").hidden = !wrong;
  write(byId("trouble"), wrong);
  byId("full-time").hidden = !match.over;
  byId("see-report").href = `/matches/${match.name}/`;
  showLastCall(match, board.settings.manner.assistant);
  showPad(match);
  write(byId("pause"), match.paused ? "Resume" : "Pause");
  byId("pause").disabled = match.over && !match.paused;
}

byId("next-match").addEventListener("click", () => startMatch());
byId("ask-ref").addEventListener("click", () => post("ref").catch(toastRefusal));
byId("earlier").addEventListener("click", openEarlierCalls);
byId("pause").addEventListener("click", () => tell(state.board.match.paused ? "resume" : "pause"));
byId("more").addEventListener("click", openMore);
