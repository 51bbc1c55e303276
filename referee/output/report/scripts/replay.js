// One playhead for the film and the plan, which stands in wherever there is no film.

/** Long enough to notice where a call was made, and over before the restart. */
const RINGED_FOR_S = 2;
/** Enough to see the flick that led to a call. */
const RUN_UP_S = 2;
const KEY_STEPS_S = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -10, ArrowUp: 10 };

const standing = rows.filter((row) => row.dataset.score).sort((a, b) => timeOf(a) - timeOf(b));
let currentRow;

function showCall(row) {
  const link = byId("now-call");
  currentRow?.removeAttribute("aria-current");
  currentRow = row;
  row?.setAttribute("aria-current", "true");
  write(byId("now-score"), row?.dataset.score ?? "0–0");
  write(link, row?.querySelector(".words").textContent ?? "No call yet.");
  if (row) link.href = `#${row.id}`;
  else link.removeAttribute("href");
}

/** Shows what is true at `t`: the time, the score, the last call, and whether the referee could see. */
function showNow(t) {
  const row = standing[countUpTo(standing, t, timeOf) - 1];
  if (row !== currentRow) showCall(row);

  const at = row && t - timeOf(row) < RINGED_FOR_S && row.dataset.at;
  showIf(byId("incident"), at);
  if (at) byId("incident").setAttribute("transform", `translate(${at})`);

  const unseen = match.unseen.find((stretch) => stretch.from_t <= t && t < stretch.to_t);
  showIf(byId("veil"), unseen);
  write(byId("veil"), unseen?.words ?? "");

  write(byId("time"), clockTime(t));
  byId("scrub").value = t;
  byId("scrub").setAttribute("aria-valuetext", clockTime(t));
}

const playhead = { t: match.from_t, wantsFilm: true };
let playing = false;
let filmShown;
let nextFrame;

const speed = () => Number(byId("speed").value);
const filmWanted = () => (playhead.wantsFilm ? filmAt(playhead.t) : undefined);

function draw() {
  if (!filmShown) drawPlan(playhead.t);
  showNow(playhead.t);
}

function seek(t) {
  playhead.t = Math.min(Math.max(t, match.from_t), match.to_t);
  filmShown = filmWanted();
  if (filmShown) cueFilm(filmShown, playhead.t);
  runFilm(playing && Boolean(filmShown), speed());
  const hasFilm = filmsLeft() > 0;
  showIf(screen, filmShown);
  showIf(byId("plan"), !filmShown);
  showIf(byId("full-screen"), filmShown);
  showIf(byId("screens"), hasFilm);
  showIf(byId("film-missing"), isFilmMissing());
  showIf(byId("film-gap"), hasFilm && !isFilmMissing() && playhead.wantsFilm && !filmShown && playhead.t < match.to_t);
  for (const button of all("#screens button")) {
    button.setAttribute("aria-pressed", (button.value === "film") === playhead.wantsFilm);
  }
  draw();
}

function advance(sinceMs) {
  nextFrame = requestAnimationFrame((nowMs) => {
    // Frames stop while the page is out of sight, and the plan should wait too.
    const elapsedS = Math.min(nowMs - (sinceMs ?? nowMs), 250) / 1000;
    playhead.t = Math.min(filmShown ? filmTime() : playhead.t + elapsedS * speed(), match.to_t);
    if (playhead.t === match.to_t) setPlaying(false);
    else if (filmWanted() !== filmShown) seek(playhead.t);
    draw();
    if (playing) advance(nowMs);
  });
}

function setPlaying(wanted) {
  playing = wanted;
  showPlaying(byId("play"), playing, "the match");
  runFilm(playing && Boolean(filmShown), speed());
  cancelAnimationFrame(nextFrame);
  if (playing) advance();
}

function playOrPause() {
  if (!playing && playhead.t === match.to_t) seek(match.from_t);
  setPlaying(!playing);
}

function watch(t) {
  seek(Math.max(t - RUN_UP_S, filmAt(t)?.from_t ?? match.from_t));
  setPlaying(true);
  byId("play").focus({ preventScroll: true });
  byId("replay").scrollIntoView({ block: "nearest" });
}

/** To the next call that the filters show, or the one before. */
function skip(way) {
  const times = rows.filter((row) => !row.hidden).map(timeOf).sort((a, b) => way * (a - b));
  // While it plays, the call that has only just gone by is not the one that "previous" means.
  const from = playhead.t - (playing && way < 0 ? 1 : 0);
  seek(times.find((t) => way * (t - from) > 0) ?? (way < 0 ? match.from_t : match.to_t));
}

onClick("#play, #film, #plan", playOrPause);
onClick("#previous", () => skip(-1));
onClick("#next", () => skip(1));
onClick("#full-screen", fillScreen);
onClick("#screens button", (button) => {
  playhead.wantsFilm = button.value === "film";
  seek(playhead.t);
});
onClick(".watch", (control, event) => {
  event.preventDefault();
  watch(timeOf(control.closest("[data-t]")));
});
byId("speed").addEventListener("change", () => setPlaying(playing));
byId("scrub").addEventListener("input", ({ target }) => seek(Number(target.value)));
byId("scrub").addEventListener("keydown", (event) => {
  if (!(event.key in KEY_STEPS_S)) return;
  event.preventDefault();
  seek(playhead.t + KEY_STEPS_S[event.key]);
});
screen.addEventListener("error", () => seek(playhead.t));
// Full screen, and a phone's lock screen, have controls of their own.
for (const name of ["play", "pause"]) {
  screen.addEventListener(name, () => {
    if (filmShown && !screen.ended && screen.paused === playing) setPlaying(!playing);
  });
}
seek(playhead.t);
