// Inviting another phone, and unpairing them all.

import { post, request } from "../shared/api.js";
import { button, html } from "./elements.js";
import { confirmFirst, openSheet, toastRefusal } from "./sheet.js";
import { counted } from "./words.js";

function unpairAll() {
  const consequence = "Every phone, this one too, will need a new code. No match is stopped or lost.";
  confirmFirst("Unpair every phone?", consequence, "Unpair them", () => post("unpair-all").catch(toastRefusal));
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
    html("p", {}, "Scan this on the same Wi-Fi. Or open ", html("b", {}, new URL(url).host), ` within ${lasts}, and type:`),
    html("p", { class: "code" }, code),
    tv && html("p", { class: "quiet" }, "For a scoreboard on a television, open ", html("b", {}, tv), ". It needs no code."),
    button("Unpair every phone", unpairAll),
  );
}

export const invite = () => request("invite").then(showInvitation, toastRefusal);
