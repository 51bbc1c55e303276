// The scoreboard: names, score, clock and who has the ball, for phones and the television alike.

import { write } from "../shared/dom.js";
import { clockTime } from "../shared/time.js";
import { changed, fill, html, nameOf, swatch } from "../widgets/elements.js";
import { TEAMS, capitalised } from "../widgets/words.js";

const COAST_S = 3; // With no word for longer, the clock stops rather than guess.
const TICK_MS = 100;
const SHORT_NAME = 9;
const SHOTS_SHOWN = 6;

/** The match clock between boards, which give whole seconds and arrive unevenly. */
class Clock {
  #told = 0;
  #running = false;
  #zeroMs = 0;

  set({ played_s, running }, nowMs) {
    const ahead = (nowMs - this.#zeroMs) / 1000 - played_s;
    // A board is always a little late, so only a large lead is a reason to go back.
    if (!this.#running || ahead < 0 || ahead > COAST_S || played_s < this.#told) {
      this.#zeroMs = nowMs - played_s * 1000;
    }
    this.#told = played_s;
    this.#running = running;
  }

  seconds(nowMs) {
    if (!this.#running) return this.#told;
    return Math.max(this.#told, Math.min((nowMs - this.#zeroMs) / 1000, this.#told + COAST_S));
  }
}

/** When the referee has lost the thread, the side that it names is only a guess. */
const toPlay = (match) => (match.phase === "out_of_step" ? null : match.team);

function standing(match, team) {
  if (match.shots.length) {
    const shots = match.shots.filter((shot) => shot.team === team);
    const marks = shots.slice(-SHOTS_SHOWN).map((shot) => (shot.scored ? "✓" : "✗"));
    return `${marks.join("")} (${shots.filter((shot) => shot.scored).length})`;
  }
  if (match.over) return match.winner === team ? "Winners" : "";
  if (toPlay(match) !== team) return "";
  return match.flicks?.used ? `Touch ${match.flicks.used} of ${match.flicks.of}` : "To play";
}

function period({ clock, over, paused, shots, phase }) {
  if (over) return "Full time";
  if (shots.length) return "Shoot-out";
  if (phase === "interval") return clock.period === 1 ? "Half time" : `End of\n${clock.name}`;
  const length = clock.timed ? `of ${clockTime(clock.length_s + clock.added_s)}` : "your own time";
  return `${paused ? "Paused" : length}\n${capitalised(clock.name)}`;
}

/** Builds it in `root`, and returns what shows a match on it. */
export function scoreboard(root) {
  const sides = Object.fromEntries(TEAMS.map((team) => [team, html("div", { class: `side ${team}` })]));
  const time = html("div", { class: "time", role: "timer" });
  const periodName = html("div", { class: "period" });
  const timing = html("div", { class: "timing" }, time, periodName);
  fill(root, sides.home, timing, sides.away);

  const clock = new Clock();
  const tick = () => write(time, clockTime(clock.seconds(performance.now())));
  setInterval(tick, TICK_MS);

  return (match) => {
    for (const team of TEAMS) {
      const words = standing(match, team);
      sides[team].classList.toggle("has-ball", team === (match.over ? match.winner : toPlay(match)));
      if (!changed(sides[team], [match.teams[team], match.score[team], words])) continue;
      const name = nameOf(match, team);
      const label = html("bdi", { class: name.length > SHORT_NAME ? "name long" : "name" }, name);
      fill(
        sides[team],
        html("div", { class: "who" }, swatch(team, match.teams[team]), label),
        html("div", { class: "points" }, match.score[team]),
        html("div", { class: "standing" }, words),
      );
    }
    clock.set(match.clock, performance.now());
    timing.classList.toggle("stopped", !match.clock.running);
    write(periodName, period(match));
    tick();
  };
}
