// The videos that have been chosen for review, in the order of play.

import { button, byId, fill, html } from "./dom.js";
import { sized } from "./words.js";

let files = [];

const row = (name, ...rest) => html("li", { class: "card beside" }, html("bdi", {}, name), rest);

function moveUp(place) {
  files.splice(place - 1, 0, ...files.splice(place, 1));
  showChosen();
}

export const chosenFiles = () => files;

/** `sent` names the videos that the referee has already, in which case there is nothing to choose. */
export function showChosen(sent = null) {
  byId("choose").hidden = byId("files").disabled = Boolean(sent);
  byId("choose").classList.toggle("primary", files.length === 0);
  const rowOf = ({ name, size }, place) =>
    row(name, html("span", { class: "quiet small size" }, sized(size)), place > 0 && button("Earlier", () => moveUp(place), { class: "pill" }));
  fill(byId("chosen"), sent ? sent.map((name) => row(name)) : files.map(rowOf));
}

export function forgetChosen() {
  files = [];
  byId("files").value = "";
}

byId("files").addEventListener("change", ({ target }) => {
  // A camera numbers its files, and a picker gives them in any order.
  files = [...target.files].sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
  showChosen();
});
