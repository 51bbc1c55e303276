// Pairing this phone, and inviting another.

import { get, post } from "./api.js";
import { button, byId, html, write } from "./dom.js";
import { confirmFirst, openSheet } from "./sheet.js";
import { toastRefusal } from "./toast.js";
import { counted } from "./words.js";

const note = (words) => write(byId("pair-note"), words);

/** The key is taken out of the address at once, so that it is not left in the history or shared by accident. */
export async function pairByLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return;
  history.replaceState(null, "", location.pathname);
  await post("pair", { key }).then(
    () => note(""),
    (refusal) => note(refusal.message),
  );
}

export function offerPairing(onPaired) {
  byId("say-code").addEventListener("click", () =>
    post("say-code").then(
      () => {
        note("Listen to the referee. With no speaker, the code is on its terminal.");
        byId("code").focus();
      },
      (refusal) => note(refusal.message),
    ),
  );
  byId("pair-form").addEventListener("submit", (event) => {
    event.preventDefault();
    post("pair", { code: byId("code").value.replace(/\D/g, "") }).then(
      () => {
        event.target.reset();
        note("");
        onPaired();
      },
      (refusal) => note(refusal.message),
    );
  });
}

function unpairAll() {
  const consequence = "Every phone, this one too, will need a new code. The match goes on.";
  confirmFirst("Unpair every phone?", consequence, "Unpair them", () => post("unpair-all").catch(toastRefusal));
}

function showInvitation({ code, url, tv, expires_s }) {
  const lasts = counted(Math.max(Math.floor(expires_s / 60), 1), "minute");
  openSheet(
    "Invite the other phone",
    html("img", { class: "qr", src: `/api/invite.svg?at=${Date.now()}`, alt: "QR code that pairs a phone" }),
    html("p", {}, "Scan this on the same Wi-Fi. Or open ", html("b", {}, new URL(url).host), ` within ${lasts}, and type:`),
    html("p", { class: "code" }, code),
    html("p", { class: "quiet" }, "For a scoreboard on a television, open ", html("b", {}, tv), ". It needs no code."),
    button("Unpair every phone", unpairAll),
  );
}

export const invite = () => get("invite").then(showInvitation, toastRefusal);
