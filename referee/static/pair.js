// The pairing page: pairs this phone if need be, and goes on to where it was heading.

import { request } from "./shared/api.js";
import { byId } from "./shared/dom.js";
import { offerPairing, pairByLink } from "./widgets/pairing.js";

function goOn() {
  const to = new URLSearchParams(location.search).get("to") ?? "";
  location.replace((to.startsWith("/matches/") ? to : "/matches") + location.hash);
}

// A paired phone may be sent here too, since a link from another app comes without the cookie.
const enter = () => pairByLink().then(() => request("rules").then(goOn, () => (byId("pairing").hidden = false)));

offerPairing("Only paired phones can see the matches or change them.", goOn);
addEventListener("hashchange", enter);
enter();
