// Overruling a call, answering a question, and setting the score.

import { attempt, post } from "./api.js";
import { onSubmit } from "./dialogs.js";
import { all, onClick } from "./dom.js";
import { match } from "./match.js";
import { reloadAt } from "./place.js";

async function correct(said) {
  const response = await post("corrections", { revision: match.served.revision, ...said });
  match.served.revision = (await response.json()).revision;
}

onClick("[data-say]", (button) => {
  const panel = button.closest(".verdict");
  attempt(panel, async () => {
    await correct({ input: button.dataset.say, call: Number(panel.dataset.call) });
    await reloadAt(panel.closest("li"));
  });
});

onSubmit("set-score", async (form) => {
  const changed = all("input", form).filter((input) => input.valueAsNumber !== Number(input.defaultValue));
  for (const input of changed) await correct({ input: "score", team: input.name, points: input.valueAsNumber });
  if (changed.length) await reloadAt(null);
});
