// Judging the match again under other rules, as a new match.

import { post } from "./api.js";
import { onSubmit } from "./dialogs.js";
import { all, onClick, showIf } from "./dom.js";

onClick('#judge [name="rules"]', ({ value, form }) => {
  for (const option of all("[data-offered-in]", form)) {
    const offered = option.dataset.offeredIn.split(" ").includes(value);
    showIf(option, offered);
    option.querySelector("input").disabled = !offered;
  }
});

onSubmit("judge", async (form) => {
  const chosen = new FormData(form);
  const choices = { rules: chosen.get("rules"), options: chosen.getAll("options"), level: chosen.get("level") };
  const { name } = await (await post("judge", choices)).json();
  location.assign(`/matches/${encodeURIComponent(name)}/`);
});
