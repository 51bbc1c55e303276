// Building elements: any tag, then buttons, fields and teams' badges. Strings only ever become text nodes.

import { write } from "../shared/dom.js";
import { capitalised } from "./words.js";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Children may be nested in lists. Those that are null, false or empty are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const SMALLEST_PX = 10;

/** For a box of fixed size: the lettering is made smaller until all of it fits. */
export function shrinkToFit(box) {
  box.style.fontSize = "";
  const overflows = () => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 1;
  for (let px = parseFloat(getComputedStyle(box).fontSize) - 1; px >= SMALLEST_PX && overflows(); px -= 1) {
    box.style.fontSize = `${px}px`;
  }
}

/** Writes in such a box, and fits the words afresh whenever they or the screen have changed. */
export function writeToFit(box, words) {
  write(box, words);
  if (changed(box, [words, box.clientWidth, innerHeight])) shrinkToFit(box);
}

const lastFacts = new WeakMap();

/** Whether `facts` differ from those last given for `owner`. Boards come often, and rebuilding loses taps. */
export function changed(owner, facts) {
  const key = JSON.stringify(facts);
  if (lastFacts.get(owner) === key) return false;
  lastFacts.set(owner, key);
  return true;
}

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

export const field = (label, attributes) =>
  html("label", { class: "field" }, html("span", {}, label), html("input", attributes));

export const choice = (label, about, attributes) =>
  html(
    "label",
    { class: "choice" },
    html("input", { type: "radio", ...attributes }),
    html("span", {}, label, about && html("small", {}, about)),
  );

/** What calibration made out in a picture that it refused. */
export const refusedPicture = (src) => [
  html("img", { class: "refused", src, alt: "What the referee found in the picture" }),
  html("small", { class: "quiet" }, "Lines that were found are pink, and pieces are ringed in white."),
];

export const group = (legend, ...children) =>
  html("fieldset", { class: "stack" }, html("legend", {}, legend), children);

export const colourOf = (kit) => `rgb(${kit.rgb.map(Number).join(",")})`;

export function swatch(team, kit) {
  const mark = html("span", { class: `kit ${team}`, "aria-hidden": "true" });
  mark.style.background = colourOf(kit);
  return mark;
}

export const nameOf = (match, team) => capitalised(match.teams[team].name);

export const badge = (match, team) => [
  swatch(team, match.teams[team]),
  html("bdi", { class: "badge" }, nameOf(match, team)),
];
