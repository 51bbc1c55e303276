// A team's colour and shape.

import { html } from "./dom.js";
import { capitalised } from "./words.js";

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
