// A call's slow motion, a frame at a time. A phone can hold few videos, so one lives only while its call is open.

import { copyOf, showPlaying, start, write } from "./dom.js";
import { clock, runningTotals } from "./match.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

function fromTheCall(ms) {
  return ms === 0 ? "the deciding frame" : `${(Math.abs(ms) / 1000).toFixed(2)} s ${ms < 0 ? "before" : "after"}`;
}

export function mountClip(place) {
  const { fps, decisive, size, ms } = JSON.parse(place.dataset.clip);
  const timesMs = runningTotals(ms);
  const player = copyOf("clip-player");
  const part = (selector) => player.querySelector(selector);
  const video = part("video");
  const within = (frame) => Math.min(Math.max(frame, 0), timesMs.length - 1);
  const current = () => within(Math.floor(video.currentTime * fps));

  function describe() {
    const frame = current();
    const when = `${clock(timesMs[frame] / 1000, 2)} · ${fromTheCall(timesMs[frame] - timesMs[decisive])}`;
    write(part("output"), `Frame ${frame + 1} of ${timesMs.length} · ${when}`);
    player.classList.toggle("at-the-call", frame === decisive);
  }

  function goTo(frame) {
    video.pause();
    // The middle of a frame's time, since its very start may round to the frame before.
    video.currentTime = (within(frame) + 0.5) / fps;
    describe();
  }

  function playOrPause() {
    if (!video.paused) return goTo(current());
    if (current() === decisive || current() === timesMs.length - 1) video.currentTime = 0;
    start(video);
  }

  function follow() {
    showPlaying(part(".play"), !video.paused, "the slow motion");
    part("output").setAttribute("aria-live", video.paused ? "polite" : "off");
    describe();
    if (!video.paused) requestAnimationFrame(follow);
  }

  video.onplay = follow;
  video.onerror = () => player.replaceWith(copyOf("clip-missing"));
  video.onclick = part(".play").onclick = playOrPause;
  part(".back").onclick = () => goTo(current() - 1);
  part(".on").onclick = () => goTo(current() + 1);
  part(".decisive").onclick = () => goTo(decisive);
  place.closest("details").onkeydown = (event) => {
    if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    goTo(current() + STEPS[event.key]);
  };
  [video.width, video.height] = size;
  video.src = place.querySelector("a").getAttribute("href");
  place.append(player);
  goTo(decisive);
}

export function unmountClip(place) {
  const video = place.querySelector("video");
  video?.removeAttribute("src");
  video?.load();
  place.querySelector(".clip, .missing")?.remove();
  place.closest("details").onkeydown = null;
}
