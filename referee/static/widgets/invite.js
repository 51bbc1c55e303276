// Inviting another phone, and unpairing the others.

import { post, request } from "../shared/api.js";
import { button, html } from "./elements.js";
import { confirmFirst, openSheet, toast, toastRefusal } from "./sheet.js";
import { counted } from "./words.js";

function unpairAll() {
  const consequence = "Each will need a new invitation. No match is stopped or lost.";
  const unpair = () => post("unpair-all").then(() => toast("Only this phone is paired now."), toastRefusal);
  confirmFirst("Unpair every other phone?", consequence, "Unpair them", unpair);
}

function showInvitation({ code, url, tv, expires_s }) {
  if (new URL(url).hostname === "127.0.0.1" && !tv) {
    openSheet("Invite a phone", html("p", {}, "Only this computer can reach this page. For phones, run ", html("b", {}, "referee serve"), "."));
    return;
  }
  const lasts = counted(Math.max(Math.floor(expires_s / 60), 1), "minute");
  openSheet(
    "Invite the other phone",
    html("img", { class: "qr", src: `/api/invite.svg?at=${Date.now()}`, alt: "QR code that pairs a phone" }),
    html("p", {}, `Within ${lasts}, scan this on the same Wi-Fi. Or open `, html("b", {}, new URL(url).host), " and type:"),
    html("p", { class: "code" }, code),
    html("p", { class: "quiet" }, "A guest can play, send videos and mend results. Only you can invite or delete."),
    tv && html("p", { class: "quiet" }, "For a scoreboard on a television, open ", html("b", {}, tv), ". It needs no code."),
    tv && html("p", { class: "quiet" }, "For a stream, give OBS ", html("b", {}, tv.replace(/tv$/, "bar")), "."),
    button("Unpair every other phone", unpairAll),
  );
}

export const invite = () => request("invite").then(showInvitation, toastRefusal);
