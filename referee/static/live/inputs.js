// What the players tell the referee, and the board that they are answering.

import { post } from "../shared/api.js";
import { closeSheet, confirmFirst, toast, toastRefusal } from "../widgets/sheet.js";

/** The latest board, for taps that act on what is showing, and whether this phone is the owner's. */
export const state = { board: null, isOwner: false };

export const isSolo = () => state.board.settings.manner.solo;

/** Sends an input. It names what this phone has seen, so that the referee can refuse a tap that was meant for an older call. */
export async function tell(input, details = {}, ifRefused = null) {
  const { name, seen } = state.board.match;
  closeSheet();
  try {
    const { accepted, words } = await post("input", { input, match: name, seen, ...details });
    if (!accepted) toast(ifRefused || words.join(" ") || "That does not apply now.");
  } catch (error) {
    toastRefusal(error);
  }
}

/** Puts a replay on every screen: of a `call`, of what is `recent`, or else of whichever the referee thinks is meant. */
export function askForReplay(what = {}) {
  closeSheet();
  return post("replay", what).catch(toastRefusal);
}

/** Starts a match. With no `choices`, it has the same teams and rules again. */
export function startMatch(choices = {}) {
  const { match } = state.board;
  async function start() {
    // It takes a moment, in which a second tap would only be refused.
    document.body.classList.add("starting");
    await post("match", { ...choices, replaces: match?.name ?? null })
      .finally(() => document.body.classList.remove("starting"))
      .catch(toastRefusal);
  }
  if (!match || match.over) return start();
  const consequence = "You cannot come back to it. It is kept as unfinished, and counts only if you end it in the library.";
  return confirmFirst("Abandon this match?", consequence, "Abandon it", start);
}
