// The list of matches, and how each pair of players stands.

import { byId } from "../shared/dom.js";
import { badge, changed, fill, html, nameOf } from "../widgets/elements.js";
import { TEAMS, capitalised, counted, titled } from "../widgets/words.js";

export const LISTING_MS = 120_000; // Each match that is new to the library is judged once.
const DATE = { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };

export const reportOf = (name) => `/matches/${encodeURIComponent(name)}/`;

export function titleOf({ name, result }) {
  if (!result) return name;
  const [home, away] = TEAMS.map((team) => result.teams[team].points);
  return `${nameOf(result, "home")} ${home}–${away} ${nameOf(result, "away")}`;
}

export const dateOf = (match) => new Date(match.when).toLocaleString("en-GB", DATE);

function scoreLine(result, team) {
  const { points, shoot_out } = result.teams[team];
  const score = shoot_out === null ? `${points}` : `${points} (${shoot_out})`;
  return html("span", { class: "team" }, badge(result, team), html("span", { class: "points" }, score));
}

/** Whether the library has another judgement of the same match. */
const isJudgedTwice = (match, matches) => Boolean(match.repeats) || matches.some(({ repeats }) => repeats === match.name);

function remarks({ result, in_play, repeats, is_outside }) {
  const words = [
    in_play ? "In play" : !result.finished && "Unfinished",
    [result.rules, ...result.options].map(titled).join(", "),
    result.level !== "standard" && titled(result.level),
    result.solo && "Solo",
    repeats && "Judged again",
    is_outside && "Not in the library",
  ];
  return words.filter(Boolean).join(" · ");
}

const counting = ({ counts }) =>
  html("span", { class: counts ? "counts small" : "ask small" }, counts ? "This judgement counts" : "Another judgement counts");

function about(match, matches) {
  const { result } = match;
  const date = html("span", { class: "quiet small" }, dateOf(match));
  if (!result) {
    const why = match.problem ?? "It is being played. Its report is on the live referee’s page.";
    return html("div", { class: "stack" }, date, html("span", { class: match.problem && "failed" }, why));
  }
  return html(
    "a",
    { href: reportOf(match.name) },
    date,
    TEAMS.map((team) => scoreLine(result, team)),
    html("span", { class: "quiet small" }, remarks(match)),
    isJudgedTwice(match, matches) && counting(match),
    result.open_questions > 0 && html("span", { class: "ask small" }, counted(result.open_questions, "open question")),
  );
}

export function showMatches(matches) {
  byId("empty").hidden = matches.length > 0;
  if (!changed(byId("matches"), matches)) return;
  const more = (match) =>
    html("a", { class: "button pill", href: `#${encodeURIComponent(match.name)}`, "aria-label": `More: ${titleOf(match)}` }, "More");
  fill(byId("matches"), matches.map((match) => html("li", { class: "card match" }, about(match, matches), more(match))));
}

function rivalry({ name, opponent, game, played, won, drawn, lost, scored, conceded }) {
  const line = (who, wins) =>
    html("p", { class: "team" }, html("bdi", { class: "badge" }, capitalised(who)), html("span", { class: "points" }, counted(wins, "win")));
  const totals = `${capitalised(game)} · ${played} played · ${drawn} drawn · ${scored}–${conceded} in all`;
  return html("div", { class: "card" }, line(name, won), line(opponent, lost), html("p", { class: "quiet small" }, totals));
}

export function showRivalries(all) {
  const rivalries = all.filter(({ played }) => played > 0);
  byId("rivalries").hidden = rivalries.length === 0;
  if (changed(byId("rivalries"), rivalries)) fill(byId("rivalries"), html("h2", {}, "Head to head"), rivalries.map(rivalry));
}
