// The one panel that slides over the page.

import { button, byId, fill, html, write } from "./dom.js";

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

byId("sheet-close").addEventListener("click", closeSheet);
sheet.addEventListener("click", (event) => event.target === sheet && closeSheet());
