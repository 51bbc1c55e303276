// The videos for a review: choosing them, putting them in the order of play, and sending them.

import { Refusal, post, sendFile } from "../shared/api.js";
import { byId, write } from "../shared/dom.js";
import { button, fill, html } from "../widgets/elements.js";
import { sized } from "../widgets/words.js";

const SAMPLE_BYTES = 1 << 16; // Of each end of a video, where its length, its date and its index are.
const RETRY_MS = 1000;
const UNREADABLE = 400; // As for any bad input: trying again will not help.

const advice = html(
  "p",
  { class: "quiet small" },
  "On an iPhone, “Photo Library” shrinks the video, and the ball with it. In Photos, share it with “Save to Files”, then pick it here with “Choose Files”.",
);
let files = [];

const sizeOf = (videos) => videos.reduce((sum, { size }) => sum + size, 0);
const row = (name, ...rest) => html("li", { class: "card beside" }, html("bdi", {}, name), rest);

function moveUp(place) {
  files.splice(place - 1, 0, ...files.splice(place, 1));
  showChosen();
}

export const chosenFiles = () => files;

/** `sent` names the videos that the referee has already, in which case there is nothing to choose. */
export function showChosen(sent = null) {
  byId("choose").hidden = advice.hidden = byId("files").disabled = Boolean(sent);
  byId("choose").classList.toggle("primary", files.length === 0);
  const rowOf = ({ name, size }, place) =>
    row(name, html("span", { class: "quiet small size" }, sized(size)), place > 0 && button("Earlier", () => moveUp(place), { class: "pill" }));
  fill(byId("chosen"), sent ? sent.map((name) => row(name)) : files.map(rowOf));
}

export function forgetChosen() {
  files = [];
  byId("files").value = "";
}

byId("choose").after(advice);
byId("files").addEventListener("change", ({ target }) => {
  // A camera numbers its files, and a picker gives them in any order.
  files = [...target.files].sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
  showChosen();
});

let stopping = null;

export const isSending = () => stopping !== null;

function showSent(sent) {
  const total = sizeOf(files);
  byId("sent").value = sent / (total || 1);
  write(byId("sending-words"), `Sending: ${sized(sent)} of ${sized(total)}`);
}

function showSending(sending) {
  byId("details").hidden = sending;
  byId("sending").hidden = !sending;
}

/** Tells these videos, in this order, from any others. Names and dates will not do: a picker may make them up. */
async function markOf(videos) {
  let hash = 0x811c9dc5; // FNV-1a, since a page that comes by plain HTTP has no `crypto.subtle`.
  for (const video of videos) {
    const ends = new Blob([String(video.size), video.slice(0, SAMPLE_BYTES), video.slice(-SAMPLE_BYTES)]);
    const bytes = await ends.arrayBuffer().catch(() => {
      throw new Refusal(`This phone can no longer read ${video.name}. Choose it again.`, UNREADABLE);
    });
    for (const byte of new Uint8Array(bytes)) hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return (hash >>> 0).toString(16);
}

/** Sends what the referee lacks of the next video. */
function sendNext({ id, videos, arrived_bytes }) {
  const file = files[videos.length];
  const path = `uploads/${id}/videos?${new URLSearchParams({ name: file.name, offset_bytes: arrived_bytes })}`;
  const rest = file.slice(arrived_bytes - sizeOf(files.slice(0, videos.length)));
  return sendFile(path, rest, (sent) => showSent(arrived_bytes + sent), stopping.signal);
}

/** Sends them, carrying on from whatever has arrived, and gives the upload. Gives null if it is cancelled. */
export async function sendChosen(details) {
  // Asked before each try, since a browser that is refused in the middle of sending does not pass on the reason.
  const ask = async () => post("uploads", { size_bytes: sizeOf(files), mark: await markOf(files), details });
  stopping = new AbortController();
  try {
    let upload = await ask();
    showSent(upload.arrived_bytes);
    showSending(true);
    while (!stopping.signal.aborted) {
      if (upload?.videos.length >= files.length) return upload;
      if (upload) await sendNext(upload).catch((error) => waitOut(error, [0, 408, 409]));
      upload = await ask().catch((error) => waitOut(error, [0]));
    }
    return null;
  } finally {
    stopping = null;
    showSending(false);
  }
}

/** Waits a moment after a refusal with one of the `statuses`, which will pass. Any other error is thrown again. */
async function waitOut(error, statuses) {
  if (!statuses.includes(error.status)) throw error;
  if (stopping.signal.aborted) return;
  write(byId("sending-words"), "The connection broke. Sending will carry on when the referee answers.");
  await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
}

byId("stop-sending").addEventListener("click", () => stopping?.abort());
addEventListener("beforeunload", (event) => isSending() && event.preventDefault());
