// The forms that open over the served page.

import { attempt } from "./api.js";
import { byId, onClick, write } from "./dom.js";

/** The dialog closes when `work` is done, and stays open to show a refusal. */
export function onSubmit(id, work) {
  byId(id)?.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(event.target, async () => {
      await work(event.target);
      byId(id).close();
    });
  });
}

onClick("[data-opens]", (button) => {
  const dialog = byId(button.dataset.opens);
  write(dialog.querySelector(".refusal"), "");
  dialog.showModal();
});
onClick("dialog .cancel", (button) => button.closest("dialog").close());
