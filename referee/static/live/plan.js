// The plan of the pitch: its lines, the pieces, and ghosts where pieces are to go.

import { request, unlessRefusal } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { changed, colourOf, fill, svg } from "../widgets/elements.js";
import { recall, remember } from "../widgets/storage.js";

// Pieces are drawn larger than life, to be seen at arm's length.
const FIGURE_MM = 17;
const BALL_MM = 15;
const BALL_GHOST_MM = 36;
const FIGURE_GHOST_MM = 22; // Smaller, since a scrum wants six of them together.
const BORDER_MM = 42;

const plan = byId("plan");
const [markings, ghosts, pieces, ruler] = ["markings", "ghosts", "pieces", "ruler"].map((name) => svg("g", { class: name }));
fill(plan, markings, ghosts, pieces, ruler);

const drawn = new Map();
let pitch = null;
let asking = false;
let turned = recall("turned") === true;

/** 1 as the camera sees it; -1 for a phone on the far side of the table. */
export const facing = () => (turned ? -1 : 1);

export function turnPlan() {
  turned = !turned;
  remember("turned", turned);
}

/** From the cloth, where y runs up, to the plan. It is its own inverse. */
export const placed = ({ x, y }) => ({ x: x * facing(), y: -y * facing() });

export function line(from, to, attributes = {}) {
  const [a, b] = [placed(from), placed(to)];
  return svg("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y, ...attributes });
}

export function ring(at, r, attributes = {}) {
  const { x, y } = placed(at);
  return svg("circle", { cx: x, cy: y, r, ...attributes });
}

export const drawRuler = (...shapes) => fill(ruler, shapes);

export const halfWidth = () => (pitch?.width_mm ?? 0) / 2;

export const tappedAt = (event) =>
  placed(new DOMPoint(event.clientX, event.clientY).matrixTransform(plan.getScreenCTM().inverse()));

function drawMarkings() {
  const point = ([x, y]) => ({ x, y });
  const [length, width] = [pitch.length_mm + 2 * BORDER_MM, pitch.width_mm + 2 * BORDER_MM];
  plan.setAttribute("viewBox", `${-length / 2} ${-width / 2} ${length} ${width}`);
  fill(
    markings,
    pitch.lines.map((each) => line(point(each.from), point(each.to), { class: each.dashed && "dashed" })),
    pitch.circle_radius_mm ? ring({ x: 0, y: 0 }, pitch.circle_radius_mm) : null,
    pitch.spots.map((spot) => ring(point(spot), 3, { class: "spot" })),
    pitch.goals.map(({ x, width_mm }) => line({ x, y: -width_mm / 2 }, { x, y: width_mm / 2 }, { class: "goal" })),
  );
}

function shapeOf(piece, match) {
  if (!piece.team) {
    const ball = svg("ellipse", { class: "ball", rx: (BALL_MM * piece.long) / piece.short, ry: BALL_MM });
    return [svg("circle", { class: "halo", r: 2.4 * BALL_MM }), ball];
  }
  const colour = colourOf(match.teams[piece.team]);
  const half = 0.9 * FIGURE_MM;
  return [
    piece.team === "home"
      ? svg("circle", { r: FIGURE_MM, fill: colour })
      : svg("rect", { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 5, fill: colour }),
    piece.keeper && svg("circle", { class: "keeper", r: 7 }),
  ];
}

function drawPieces(match) {
  const afresh = changed(pieces, [match.teams, match.table]);
  for (const [name, shape] of drawn) {
    if (afresh || !match.pieces.some((piece) => piece.name === name)) {
      shape.remove();
      drawn.delete(name);
    }
  }
  for (const piece of match.pieces) {
    if (!drawn.has(piece.name)) {
      drawn.set(piece.name, svg("g", { class: "piece" }, shapeOf(piece, match)));
      // The ball stays on top.
      pieces[piece.team ? "prepend" : "append"](drawn.get(piece.name));
    }
    const { x, y } = placed(piece);
    drawn.get(piece.name).style.transform = `translate(${x}px, ${y}px)`;
    if (!piece.team) drawn.get(piece.name).lastChild.setAttribute("transform", `rotate(${-piece.heading})`);
  }
}

function ghostOf(ghost, match) {
  const piece = match.pieces.find(({ name }) => name === ghost.piece);
  const { x, y } = placed(ghost);
  const r = ghost.team ? FIGURE_GHOST_MM : BALL_GHOST_MM;
  return svg(
    "g",
    { class: ghost.there ? "ghost there" : "ghost" },
    ring(ghost, r),
    ghost.there ? svg("path", { d: `M${x + r} ${y - r} l12 12 l22 -28` }) : piece && line(piece, ghost),
  );
}

function askForPitch() {
  asking = true;
  request("pitch")
    .then((found) => {
      pitch = found;
      drawMarkings();
    }, unlessRefusal)
    .finally(() => (asking = false));
}

export function showPlan(match) {
  if (pitch?.table !== match.table && !asking) askForPitch();
  if (changed(markings, turned) && pitch) drawMarkings();
  drawPieces(match);
  fill(ghosts, match.ghosts.map((ghost) => ghostOf(ghost, match)));
}
