// The referee's warnings: a count that stands out until they have been read.

import { html, write } from "./dom.js";
import { openSheet } from "./sheet.js";
import { state } from "./state.js";
import { counted } from "./words.js";

const buttons = document.querySelectorAll(".warnings");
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
