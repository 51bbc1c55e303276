// The set-up step that calibrates the table, and says what came of it.

import { asBlob, post, request, unlessRefusal } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { changed, fill, html, refusedPicture, swatch } from "../widgets/elements.js";
import { tapeFields } from "../widgets/tape.js";
import { TEAMS, capitalised, counted } from "../widgets/words.js";
import { isMarking, markedCorners, startMarking, stopMarking } from "./corners.js";
import { state } from "./inputs.js";

const PATIENCE_MS = 180_000;
const ROUGH_MM = 0.5;
const LINE_UP = "Stand both teams in their own halves, with no bases touching, and put the ball on or near the centre spot.";

const tape = tapeFields(byId("tape"));
let busy = null;
let refusal = null;
let findings = null;

const note = (mood, heading, ...lines) =>
  html("div", { class: `note ${mood}` }, html("p", {}, html("b", {}, heading)), lines.map((line) => line && html("p", {}, line)));

function whatWasFound({ game, kits, residual_mm, length_mm, width_mm, camera_height_mm, cautions }, match) {
  const rough = residual_mm > ROUGH_MM ? " Look for a ruck in the cloth, or a blurred picture." : "";
  return note(
    "good",
    `✓ Ready for ${game}`,
    ...TEAMS.map((team) => [swatch(team, kits[team]), ` ${capitalised(kits[team].colour)}: ${counted(kits[team].figures, "figure")}`]),
    `The pitch is ${Math.round(length_mm)} by ${Math.round(width_mm)} mm, and the camera about ${camera_height_mm} mm above it.`,
    `The lines fit to ${residual_mm.toFixed(2)} mm.${rough}`,
    ...cautions.map((words) => html("span", { class: "ask" }, words)),
    match && !match.over && "Changes here apply from the next match.",
  );
}

function verdict({ table, match }) {
  if (busy) return note("", busy, "Keep your hands off the table.");
  if (refusal) return note("bad", "That did not work", refusal, findings && refusedPicture(findings));
  if (isMarking()) return note("", "Drag a ring to each corner", "Put them where the outermost lines meet, then calibrate.");
  return table ? whatWasFound(table, match) : note("", "Line up", LINE_UP);
}

export function showCalibration(board) {
  tape.show(board.settings.tape);
  const facts = [busy, refusal, findings, isMarking(), board.table, board.match?.over];
  if (!changed(byId("verdict"), facts)) return;
  fill(byId("verdict"), verdict(board));
  byId("by-corners").setAttribute("aria-pressed", isMarking());
  byId("by-corners").hidden = !board.table && !refusal && !isMarking();
  byId("new-kits").hidden = !board.table;
  byId("calibrate").classList.toggle("primary", !board.table);
  for (const id of ["calibrate", "new-kits", "by-corners"]) byId(id).disabled = Boolean(busy);
}

function refresh() {
  if (state.board) showCalibration(state.board);
  byId("steps").scrollTop = 0;
}

async function attempt(doing, work) {
  URL.revokeObjectURL(findings);
  [busy, refusal, findings] = [doing, null, null];
  refresh();
  try {
    await work();
    stopMarking();
  } catch (error) {
    unlessRefusal(error);
    refusal = error.message;
    tape.offer(refusal);
    if (error.hasPicture) findings = await request("refused.jpg", { read: asBlob, patienceMs: PATIENCE_MS }).then(URL.createObjectURL, unlessRefusal);
  } finally {
    busy = null;
    refresh();
  }
}

byId("tape").addEventListener("submit", (event) => {
  event.preventDefault();
  const corners = isMarking() ? { corners: markedCorners() } : {};
  attempt("Finding the lines and the teams…", async () =>
    post("calibrate", { tape: await tape.read(), ...corners }, { patienceMs: PATIENCE_MS }),
  );
});

byId("new-kits").addEventListener("click", () => attempt("Learning the kits…", () => post("kits", {}, { patienceMs: PATIENCE_MS })));

byId("by-corners").addEventListener("click", () => {
  if (isMarking()) stopMarking();
  else startMarking(state.board.table?.corners);
  refusal = null;
  refresh();
});
