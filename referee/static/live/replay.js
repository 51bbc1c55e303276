// The replay on a phone: its steps, which every screen follows, and changing the call.

import { post, remove, unlessRefusal } from "../shared/api.js";
import { all, byId, write } from "../shared/dom.js";
import { button, changed, fill, html } from "../widgets/elements.js";
import { closeSheet, toastRefusal } from "../widgets/sheet.js";
import { titled } from "../widgets/words.js";
import { marginOf } from "./calls.js";
import { askForReplay, tell } from "./inputs.js";
import { projector } from "./projector.js";

const slider = byId("replay-place");
const steps = [slider, ...all("#replay-steps button")];

function onPicture(at, cut) {
  Object.assign(slider, { max: cut.count - 1, value: at });
  for (const each of steps) each.disabled = false;
  byId("replay-close-up").disabled = cut.close_up === null;
  write(byId("replay-play"), screen.place().held === null ? "Stop" : "Play");
}

const screen = projector(byId("replay-screen"), { onPicture });
let isSending = false;

/** It shows here at once. The others are sent only the latest, so that a dragged slider does not queue up. */
async function hold(picture) {
  const reel = screen.place();
  screen.hold(picture);
  if (isSending) return;
  isSending = true;
  let sent;
  while (screen.place() === reel && sent !== reel.held) {
    sent = reel.held;
    await post(`replay/${reel.id}`, { picture: sent }).catch(unlessRefusal);
  }
  isSending = false;
}

function step(by) {
  const { at, cut } = screen.place();
  hold(Math.min(Math.max(at + by, 0), cut.count - 1));
}

function verdicts(call) {
  const inputs = call.overrules.length ? [...(call.sure ? [] : ["yes", "no"]), ...call.overrules] : [];
  return inputs.map((input) => button(titled(input), () => tell(input, { call: call.number })));
}

export function showReplay({ replay }) {
  byId("match").classList.toggle("replaying", Boolean(replay));
  byId("replay").hidden = !replay;
  // While this phone is stepping, the board is behind it.
  if (changed(slider, [replay?.id, replay?.held]) && !(isSending && replay?.id === screen.place()?.id)) screen.show(replay);
  if (!changed(byId("replay"), [replay?.id, replay?.call]) || !replay) return;
  closeSheet();
  const { call } = replay;
  if (!screen.place().cut) for (const each of steps) each.disabled = true;
  fill(byId("replay-words"), html("p", { class: "said" }, call?.words ?? "The last few seconds"), call && marginOf(call));
  fill(byId("replay-verdicts"), call && verdicts(call));
  byId("replay-recent").hidden = !call;
}

byId("ask-replay").addEventListener("click", () => askForReplay());
byId("replay-recent").addEventListener("click", () => askForReplay({ recent: true }));
byId("replay-end").addEventListener("click", () => remove("replay").catch(toastRefusal));
byId("replay-back").addEventListener("click", () => step(-1));
byId("replay-on").addEventListener("click", () => step(1));
byId("replay-play").addEventListener("click", () => hold(screen.place().held === null ? screen.place().at : null));
byId("replay-close-up").addEventListener("click", () => hold(screen.place().cut.close_up));
slider.addEventListener("input", () => hold(Number(slider.value)));
