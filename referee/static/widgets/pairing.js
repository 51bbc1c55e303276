// Pairing this phone, by a link or a code.

import { post } from "../shared/api.js";
import { byId, write } from "../shared/dom.js";
import { button, field, fill, html } from "./elements.js";

const note = (words) => write(byId("pair-note"), words);

/** The key is taken out of the address at once, so that it is not left in the history or shared by accident. */
export async function pairByLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  await post("pair", { key }).then(
    () => note(""),
    (refusal) => note(refusal.message),
  );
}

function askForCode() {
  post("say-code").then(
    ({ is_spoken, link_file }) => {
      const where = is_spoken
        ? "Listen to the referee, or look at its terminal. With neither, plug in a speaker and restart it, or"
        : "The code is on the referee’s terminal. With no terminal,";
      note(`${where} log in to its computer and open the link in ${link_file} in its home folder.`);
      byId("code").focus();
    },
    (refusal) => note(refusal.message),
  );
}

export function offerPairing(why, onPaired) {
  function onsubmit(event) {
    event.preventDefault();
    post("pair", { code: byId("code").value.replace(/\D/g, "") }).then(
      () => {
        event.target.reset();
        note("");
        onPaired();
      },
      (refusal) => note(refusal.message),
    );
  }
  const code = { id: "code", inputmode: "numeric", autocomplete: "one-time-code", maxlength: 12, required: true };
  fill(
    byId("pairing"),
    html("img", { src: "/static/icon.svg", alt: "", width: 72, height: 72 }),
    html("h1", {}, "Pair this phone"),
    html("p", { class: "quiet" }, why),
    button("Ask for the code", askForCode),
    html("form", { onsubmit }, field("The six-digit code", code), html("button", { class: "primary" }, "Pair")),
    html("p", { id: "pair-note", role: "status" }),
    html("p", { class: "quiet small" }, "Or scan the QR code on the owner’s phone: it is under “Invite”."),
  );
}
