// Saving a call, with what the players say it should have been, as a file.

import { announce, post } from "./api.js";
import { onSubmit } from "./dialogs.js";
import { byId, onClick, write } from "./dom.js";

/** The browser has long since taken the file by then. */
const KEEP_MS = 60_000;

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

onClick('[data-opens="dispute"]', (button) => {
  const form = byId("dispute").querySelector("form");
  form.reset();
  // A call that the players have corrected is their verdict already.
  const [kind = "", team = ""] = button.dataset.verdict?.split(" ") ?? [];
  form.elements.call.value = kind === "play_on" ? "nothing" : kind;
  form.elements.team.value = team;
  form.dataset.call = button.closest(".verdict").dataset.call;
  write(byId("disputed"), button.closest("li").querySelector("del, .words").textContent);
});

onSubmit("dispute", async (form) => {
  const number = Number(form.dataset.call);
  const { call, team, note } = Object.fromEntries(new FormData(form));
  const verdict = { call, team: (call !== "nothing" && team) || null, note };
  const name = `dispute-call-${number}.zip`;
  download(await (await post("disputes", { number, verdict })).blob(), name);
  announce(`Saved as ${name}.`);
});
