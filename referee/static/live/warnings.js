// The referee's warnings: a count that stands out until they have been read.

import { all, write } from "../shared/dom.js";
import { html } from "../widgets/elements.js";
import { openSheet } from "../widgets/sheet.js";
import { counted } from "../widgets/words.js";
import { state } from "./inputs.js";

const buttons = all(".warnings");
const read = new Set();

export function showWarnings({ warnings }) {
  for (const button of buttons) {
    button.hidden = warnings.length === 0;
    button.classList.toggle("unread", warnings.some((warning) => !read.has(warning)));
    write(button, counted(warnings.length, "warning"));
  }
}

function openWarnings() {
  const { warnings } = state.board;
  for (const warning of warnings) read.add(warning);
  showWarnings(state.board);
  openSheet("Warnings", [...warnings].reverse().map((warning) => html("p", { class: "note" }, warning)));
}

for (const button of buttons) button.addEventListener("click", openWarnings);
