// The Measure tool: the gap from any base to the ball, and the offside line.

import { polling, request } from "../shared/api.js";
import { byId, write } from "../shared/dom.js";
import { nameOf, svg } from "../widgets/elements.js";
import { millimetres } from "../widgets/words.js";
import { state } from "./inputs.js";
import { drawRuler, halfWidth, line, placed, ring, tappedAt } from "./plan.js";

const EVERY_MS = 700;
const TWO_INCHES_MM = 50.8;
const SURE_SIGMAS = 2;

let measuring = false;
let found = null;
let chosen = null; // A piece's name. With none, the nearest to the ball.

const chosenGap = () => found.gaps.find((gap) => gap.piece === chosen) ?? found.gaps[0];

function againstTwoInches({ gap_mm, sigma_mm }) {
  if (Math.abs(gap_mm - TWO_INCHES_MM) < SURE_SIGMAS * sigma_mm) return "too near two inches to tell";
  return gap_mm < TWO_INCHES_MM ? "within two inches" : "over two inches";
}

function label(at, words) {
  const { x, y } = placed(at);
  // It reads towards the middle, so that it stays on the plan.
  return svg("text", { x: x + (x > 0 ? -36 : 36), y: y + 18, "text-anchor": x > 0 ? "end" : "start" }, words);
}

function offsideLine(match) {
  const x = found.offside_x_mm;
  if (x === null) return null;
  return [
    line({ x, y: -halfWidth() }, { x, y: halfWidth() }, { class: "offside" }),
    label({ x, y: halfWidth() - 40 }, `Offside line: ${nameOf(match, found.attackers)}`),
  ];
}

/** Draws the measurement and returns it in words; or null, when nobody is measuring. */
export function measurement(match) {
  if (!measuring) return null;
  keepMeasuring();
  if (!found) return "Measuring…";
  const gap = chosenGap();
  const [figure, ball] = [gap?.piece, "ball"].map((name) => match.pieces.find((piece) => piece.name === name));
  drawRuler(offsideLine(match), figure && ball && [line(figure, ball), ring(figure, 30)]);
  if (!gap) return "The ball is not in sight.";
  const verdict = match.game === "rugby" ? `, ${againstTwoInches(gap)}` : " to the ball";
  return `${millimetres(gap.gap_mm)}${verdict}${chosen ? "" : ". Tap a figure."}`;
}

function refresh() {
  const words = state.board?.match && measurement(state.board.match);
  if (words) write(byId("caption"), words);
}

const keepMeasuring = polling(
  () => measuring && !byId("match").hidden,
  async () => {
    found = await request("measure");
    refresh();
  },
  EVERY_MS,
);

byId("measure").addEventListener("click", () => {
  measuring = !measuring;
  found = chosen = null;
  byId("measure").setAttribute("aria-pressed", measuring);
  byId("stage").classList.toggle("measuring", measuring);
  byId("next-figure").hidden = !measuring;
  drawRuler();
  write(byId("caption"), "");
  refresh();
});

byId("plan").addEventListener("click", (event) => {
  if (!measuring) return;
  // Figures are smaller than a fingertip, so the nearest one is meant.
  const at = tappedAt(event);
  const away = ({ x, y }) => Math.hypot(x - at.x, y - at.y);
  const figures = state.board.match.pieces.filter((piece) => piece.team);
  chosen = figures.sort((a, b) => away(a) - away(b))[0]?.name;
  refresh();
});

byId("next-figure").addEventListener("click", () => {
  if (!found?.gaps.length) return;
  chosen = found.gaps[(found.gaps.indexOf(chosenGap()) + 1) % found.gaps.length].piece;
  refresh();
});
