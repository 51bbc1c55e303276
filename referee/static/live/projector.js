// Plays a replay's pictures, for phones and the television alike. It starts as soon as the first has come.

import { asBlob, request, unlessRefusal } from "../shared/api.js";
import { write } from "../shared/dom.js";
import { fill, html } from "../widgets/elements.js";

const DECISIVE_MS = 1200; // Long enough to read the measurement.
const LAST_MS = 2500;
const RETRY_MS = 500;

/** Builds it in `root`. `onPicture` is given the picture on show, and the replay’s cut. */
export function projector(root, { onPicture = () => {}, onUnpaired = () => {} }) {
  const image = html("img", { alt: "The replay", hidden: true });
  const label = html("p", { class: "replay-label" });
  fill(root, image, label);
  let reel = null;
  let timer = null;

  function draw() {
    clearTimeout(timer);
    const { cut, held, pictures } = reel;
    if (!cut) return;
    if (!cut.count) return write(label, "Nothing has been filmed yet");
    const at = Math.min(held ?? reel.at, cut.count - 1);
    reel.at = at;
    reel.isWaiting = !pictures[at];
    if (reel.isWaiting) return;
    Object.assign(image, { src: pictures[at], hidden: false });
    write(label, at === cut.close_up ? "Close-up" : held === null ? "Replay" : `Frame ${at + 1}`);
    onPicture(at, cut);
    if (held !== null) return;
    const shownMs = at === cut.count - 1 ? LAST_MS : at === cut.decisive ? DECISIVE_MS : 1000 / cut.fps;
    timer = setTimeout(() => {
      reel.at = (at + 1) % cut.count;
      draw();
    }, shownMs);
  }

  /** Fetches them in order, but a picture that is being waited for comes first. */
  async function load(mine) {
    mine.cut ??= await request(`replay/${mine.id}`);
    if (reel === mine) draw();
    while (reel === mine) {
      const next = mine.pictures[mine.at] ? mine.pictures.findIndex((each) => !each) : mine.at;
      const index = next < 0 ? mine.pictures.length : next;
      if (index >= mine.cut.count) return;
      const blob = await request(`replay/${mine.id}/${index}.jpg`, { read: asBlob });
      if (reel !== mine) return;
      mine.pictures[index] = URL.createObjectURL(blob);
      if (mine.isWaiting) draw();
    }
  }

  function keepLoading(mine) {
    load(mine).catch((error) => {
      unlessRefusal(error);
      if (reel !== mine) return;
      if (error.status === 401) onUnpaired();
      else if (error.status === 0) setTimeout(() => keepLoading(mine), RETRY_MS);
    });
  }

  function clear() {
    clearTimeout(timer);
    image.hidden = true;
    image.removeAttribute("src");
    write(label, "Replay");
    for (const url of reel?.pictures.filter(Boolean) ?? []) URL.revokeObjectURL(url);
    reel = null;
  }

  /** Holds this screen on a picture, or with null plays on. */
  function hold(picture) {
    if (reel.held === picture) return;
    reel.held = picture;
    draw();
  }

  /** Follows the board’s replay, or null. */
  function show(replay) {
    if (replay?.id !== reel?.id) {
      clear();
      if (!replay) return;
      reel = { id: replay.id, held: replay.held, at: 0, pictures: [], cut: null };
      keepLoading(reel);
    } else if (replay) hold(replay.held);
  }

  return { show, hold, place: () => reel };
}
