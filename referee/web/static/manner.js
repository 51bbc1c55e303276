// Volume, talkativeness and brightness, which take effect at once.

import { post } from "./api.js";
import { byId, changed, choice, field, fill, group } from "./dom.js";
import { toastRefusal } from "./toast.js";
import { titled } from "./words.js";

const TALKS = {
  quiet: "Whistle and tones, with words only for scores and questions.",
  normal: "Says each call.",
  chatty: "Also gives margins, and what happens next.",
};

const section = byId("manner");
const set = (change) => post("manner", change).catch(toastRefusal);

const slider = (label, name) =>
  field(label, { name, type: "range", min: 0, max: 100, step: 5, onchange: ({ target }) => set({ [name]: target.value / 100 }) });

const talks = Object.entries(TALKS).map(([talk, about]) =>
  choice(titled(talk), about, { name: "talk", value: talk, onchange: () => set({ talk }) }),
);
fill(section, slider("Volume", "volume"), group("How much it says", talks), slider("Brightness of the lights", "brightness"));

export function showManner({ settings: { manner } }) {
  if (!changed(section, manner)) return;
  for (const input of section.querySelectorAll("input")) {
    if (input.name === "talk") input.checked = input.value === manner.talk;
    else input.value = 100 * manner[input.name];
  }
}
