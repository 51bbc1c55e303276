// Sending videos to the referee, with progress.

import { post, remove, sendFile, unlessRefusal } from "./api.js";
import { byId, write } from "./dom.js";
import { sized } from "./words.js";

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

/** Gives the upload's id. If it does not all arrive, none of it is left there. */
export async function send(files) {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let id = null;
  let before = 0;
  stopping = new AbortController();
  showSent(0, total);
  showSending(true);
  try {
    // Asked first, since a browser that is refused in the middle of sending does not pass on the reason.
    ({ id } = await post("uploads", { size_bytes: total }));
    for (const file of files) {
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
