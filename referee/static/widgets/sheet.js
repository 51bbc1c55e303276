// What comes over a page: the one sliding panel, and the toast, a sentence that shows for a moment.

import { unlessRefusal } from "../shared/api.js";
import { byId, flash, write } from "../shared/dom.js";
import { button, fill, html } from "./elements.js";

const TOAST_MS = 4500;

const sheet = byId("sheet");

export function openSheet(title, ...content) {
  write(byId("sheet-title"), title);
  fill(byId("sheet-body"), content);
  if (sheet.open) byId("sheet-close").focus();
  else sheet.showModal();
  sheet.scrollTop = 0;
}

export const closeSheet = () => sheet.close();

export function confirmFirst(question, consequence, label, act) {
  function agreed() {
    closeSheet();
    act();
  }
  openSheet(
    question,
    html("p", {}, consequence),
    html("div", { class: "row" }, button("Cancel", closeSheet), button(label, agreed, { class: "danger" })),
  );
}

export function toast(words) {
  // An open sheet covers everything outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(byId("toast"));
  flash(byId("toast"), words, TOAST_MS);
}

export function toastRefusal(error) {
  unlessRefusal(error);
  toast(error.message);
}

byId("sheet-close").addEventListener("click", closeSheet);
sheet.addEventListener("click", (event) => event.target === sheet && closeSheet());
