// Four handles to drag onto the pitch's corners, as shares of the picture's width and height.

import { byId } from "../shared/dom.js";
import { fill, html, svg } from "../widgets/elements.js";

const USUAL = [[0.15, 0.15], [0.85, 0.15], [0.85, 0.85], [0.15, 0.85]];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 0.004;
const LOUPE_PX = 240;
const LOUPE_SHARE = 0.1;

const layer = byId("corners");
const outline = svg("polygon");
const loupe = html("canvas", { width: LOUPE_PX, height: LOUPE_PX, hidden: true });
const handles = USUAL.map((_, index) => handle(index));
let corners = null;

fill(layer, svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, outline), handles, loupe);

export const isMarking = () => corners !== null;

export const markedCorners = () => corners;

export function startMarking(from) {
  corners = (from ?? USUAL).map(inPicture);
  layer.hidden = false;
  draw();
}

export function stopMarking() {
  corners = null;
  layer.hidden = true;
}

function inPicture(corner) {
  return corner.map((share) => Math.min(Math.max(share, 0), 1));
}

function draw() {
  for (const [index, [x, y]] of corners.entries()) Object.assign(handles[index].style, { left: `${100 * x}%`, top: `${100 * y}%` });
  // Any order will do, so the outline goes round their middle and never crosses itself.
  const [midX, midY] = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
  const bearing = ([x, y]) => Math.atan2(y - midY, x - midX);
  outline.setAttribute("points", [...corners].sort((a, b) => bearing(a) - bearing(b)).join(" "));
}

/** A finger hides the very spot that it is placing. */
function magnify([x, y]) {
  const picture = byId("picture");
  if (!picture.naturalWidth) return;
  const span = LOUPE_SHARE * picture.naturalWidth;
  const pen = loupe.getContext("2d");
  pen.fillStyle = "#000";
  pen.fillRect(0, 0, LOUPE_PX, LOUPE_PX);
  const [left, top] = [x * picture.naturalWidth - span / 2, y * picture.naturalHeight - span / 2];
  pen.drawImage(picture, left, top, span, span, 0, 0, LOUPE_PX, LOUPE_PX);
  pen.fillStyle = "#ffcb52";
  pen.fillRect(LOUPE_PX / 2 - 1, 0, 2, LOUPE_PX);
  pen.fillRect(0, LOUPE_PX / 2 - 1, LOUPE_PX, 2);
  loupe.hidden = false;
}

function handle(index) {
  let grip = null;
  function move(x, y) {
    corners[index] = inPicture([x, y]);
    draw();
    magnify(corners[index]);
  }
  function letGo() {
    grip = null;
    loupe.hidden = true;
  }
  return html("button", {
    type: "button",
    "aria-label": `Corner ${index + 1}: drag it, or use the arrow keys`,
    onpointerdown(event) {
      event.target.setPointerCapture(event.pointerId);
      grip = { x: event.clientX, y: event.clientY, from: corners[index] };
      magnify(corners[index]);
    },
    onpointermove({ clientX, clientY }) {
      if (!grip || !corners) return;
      const { width, height } = layer.getBoundingClientRect();
      move(grip.from[0] + (clientX - grip.x) / width, grip.from[1] + (clientY - grip.y) / height);
    },
    onlostpointercapture: letGo,
    onblur: () => (loupe.hidden = true),
    onkeydown(event) {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      move(corners[index][0] + NUDGE * arrow[0], corners[index][1] + NUDGE * arrow[1]);
    },
  });
}
