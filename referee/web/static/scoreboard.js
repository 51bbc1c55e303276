// Names, score, clock and who has the ball, for phones and the television alike.

import { Clock } from "./clock.js";
import { changed, fill, html, write } from "./dom.js";
import { nameOf, swatch } from "./kit.js";
import { TEAMS, capitalised, minutes } from "./words.js";

const TICK_MS = 100;
const SHORT_NAME = 9;
const SHOTS_SHOWN = 6;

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

function period({ clock, over, paused, shots }) {
  if (over) return "Full time";
  if (shots.length) return "Shoot-out";
  const length = clock.timed ? `of ${minutes(clock.length_s + clock.added_s)}` : "your own time";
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
  const tick = () => write(time, minutes(clock.seconds(performance.now())));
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
