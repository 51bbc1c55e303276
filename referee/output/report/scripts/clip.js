// A call's slow motion, shown in place of its close-up. A phone can hold few videos, so one lives only
// while its call is open.

// while its call is open.


const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

const copyOf = (template) => byId(template).content.firstElementChild.cloneNode(true);

function fromTheCall(ms) {
  return ms === 0 ? "the deciding frame" : `${(Math.abs(ms) / 1000).toFixed(2)} s ${ms < 0 ? "before" : "after"}`;
}

/** Puts the clip into a call, and returns what takes it away again. */
function mountClip(call, link) {
  const { fps, decisive, ms } = JSON.parse(link.dataset.clip);
  const timesMs = runningTotals(ms);
  const [video, controls] = [copyOf("clip-video"), copyOf("clip-controls")];
  const part = (selector) => controls.querySelector(selector);
  const within = (frame) => Math.min(Math.max(frame, 0), timesMs.length - 1);
  const current = () => within(Math.floor(video.currentTime * fps));

  function describe() {
    const frame = current();
    const when = `${clockTime(timesMs[frame] / 1000, 2)} · ${fromTheCall(timesMs[frame] - timesMs[decisive])}`;
    const words = `Frame ${frame + 1} of ${timesMs.length} · ${when}`;
    write(part("output"), video.hidden ? "Play it in slow motion, or a frame at a time." : words);
    part(".still").disabled = video.hidden;
  }

  function goTo(frame, shown = true) {
    video.pause();
    // The middle of a frame's time, since its very start may round to the frame before.
    video.currentTime = (within(frame) + 0.5) / fps;
    showIf(video, shown);
    describe();
  }

  function playOrPause() {
    if (!video.paused) return goTo(current());
    if (current() === decisive || current() === timesMs.length - 1) video.currentTime = 0;
    showIf(video, true);
    start(video);
  }

  function follow() {
    showPlaying(part(".play"), !video.paused, "the slow motion");
    part("output").setAttribute("aria-live", video.paused ? "polite" : "off");
    describe();
    if (!video.paused) requestAnimationFrame(follow);
  }

  video.onplay = follow;
  video.onerror = () => {
    video.remove();
    call.onkeydown = null;
    controls.replaceChildren(copyOf("clip-missing"));
  };
  video.onclick = part(".play").onclick = playOrPause;
  part(".back").onclick = () => goTo(current() - 1);
  part(".on").onclick = () => goTo(current() + 1);
  part(".decisive").onclick = () => goTo(decisive);
  part(".still").onclick = () => {
    goTo(decisive, false);
    part(".play").focus();
  };
  call.onkeydown = (event) => {
    if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    goTo(current() + STEPS[event.key]);
  };
  video.src = link.getAttribute("href");
  call.querySelector(".exhibit").append(video);
  link.after(controls);
  goTo(decisive, false);

  return () => {
    call.onkeydown = null;
    video.removeAttribute("src");
    video.load();
    video.remove();
    controls.remove();
  };
}
