// The videos for a review: choosing them, putting them in the order of play, and sending them.

import { post, remove, sendFile, unlessRefusal } from "../shared/api.js";
import { byId, write } from "../shared/dom.js";
import { button, fill, html } from "../widgets/elements.js";
import { sized } from "../widgets/words.js";

let files = [];

const row = (name, ...rest) => html("li", { class: "card beside" }, html("bdi", {}, name), rest);

function moveUp(place) {
  files.splice(place - 1, 0, ...files.splice(place, 1));
  showChosen();
}

export const chosenFiles = () => files;

/** `sent` names the videos that the referee has already, in which case there is nothing to choose. */
export function showChosen(sent = null) {
  byId("choose").hidden = byId("files").disabled = Boolean(sent);
  byId("choose").classList.toggle("primary", files.length === 0);
  const rowOf = ({ name, size }, place) =>
    row(name, html("span", { class: "quiet small size" }, sized(size)), place > 0 && button("Earlier", () => moveUp(place), { class: "pill" }));
  fill(byId("chosen"), sent ? sent.map((name) => row(name)) : files.map(rowOf));
}

export function forgetChosen() {
  files = [];
  byId("files").value = "";
}

byId("files").addEventListener("change", ({ target }) => {
  // A camera numbers its files, and a picker gives them in any order.
  files = [...target.files].sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
  showChosen();
});

let stopping = null;

export const isSending = () => stopping !== null;

function showSent(sent, total) {
  byId("sent").value = sent / (total || 1);
  write(byId("sending-words"), `Sending: ${sized(sent)} of ${sized(total)}`);
}

function showSending(sending) {
  byId("details").hidden = sending;
  byId("sending").hidden = !sending;
}

/** Sends them, and gives the upload's id. If it does not all arrive, none of it is left there. */
export async function sendChosen() {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let id = null;
  let before = 0;
  stopping = new AbortController();
  showSent(0, total);
  showSending(true);
  try {
    // Asked first, since a browser that is refused in the middle of sending does not pass on the reason.
    ({ id } = await post("uploads", { size_bytes: total }));
    for (const file of [...files]) {
      const path = `uploads/${id}/videos?${new URLSearchParams({ name: file.name })}`;
      await sendFile(path, file, (sent) => showSent(before + sent, total), stopping.signal);
      before += file.size;
    }
    return id;
  } catch (error) {
    if (id) await remove(`uploads/${id}`).catch(unlessRefusal);
    throw error;
  } finally {
    stopping = null;
    showSending(false);
  }
}

byId("stop-sending").addEventListener("click", () => stopping?.abort());
addEventListener("beforeunload", (event) => isSending() && event.preventDefault());
