// The set-up step that starts a match.

import { getOnce, unlessRefusal } from "./api.js";
import { byId, changed } from "./dom.js";
import { fixtureFields } from "./fixture.js";
import { state } from "./state.js";
import { startMatch } from "./telling.js";

const form = byId("fixture");
let book = null;
let read = null;

export function showTeams({ table, settings: { fixture } }) {
  byId("no-table").hidden = Boolean(table);
  byId("start").disabled = !table || !book;
  if (!book) {
    getOnce("rules").then((found) => {
      book = found;
      if (state.board) showTeams(state.board);
    }, unlessRefusal);
  } else if (table && changed(form, [table.game, table.kits, fixture])) read = fixtureFields(form, book, table, { fixture });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  startMatch(read());
});
