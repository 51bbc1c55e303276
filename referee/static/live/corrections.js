// The sheets that set the referee right: awards, appeals, cards, the score, the clock and the teams’ names.

import { post, request } from "../shared/api.js";
import { clockTime } from "../shared/time.js";
import { badge, button, choice, field, fill, group, html, nameOf } from "../widgets/elements.js";
import { LONGEST_NAME } from "../widgets/fixture.js";
import { closeSheet, confirmFirst, openSheet, toast, toastRefusal } from "../widgets/sheet.js";
import { TEAMS, capitalised, titled } from "../widgets/words.js";
import { isSolo, state, tell } from "./inputs.js";

export const sideBySide = (match, act) =>
  html("div", { class: "row" }, TEAMS.map((team) => button(badge(match, team), () => act(team))));

function whichSide(question, match, first) {
  const sides = TEAMS.map((team) =>
    html(
      "label",
      { class: "choice" },
      html("input", { type: "radio", name: "side", value: team, checked: team === first, required: true }),
      badge(match, team),
    ),
  );
  return group(question, html("div", { class: "row" }, sides));
}

/** Asks which side, then what. `offers` are [label, what to do for the side]. */
function forASide(title, question, match, first, offers, hint) {
  const side = whichSide(question, match, first);
  const buttons = offers.map(([label, act]) => button(label, () => act(side.querySelector(":checked").value)));
  openSheet(title, side, html("p", { class: "quiet small" }, hint), html("div", { class: "tiles" }, buttons));
}

export function openAward(match) {
  const offers = match.awards.map(({ name, ...details }) => [capitalised(name), (team) => tell("award", { team, ...details })]);
  forASide("Award", "To whom?", match, match.to_play, offers, "A restart is placed by where the ball now lies.");
}

/** A solo player is not asked who is appealing: it is the likelier of the sides that may. */
function showAppeals(match, { first, appeals }) {
  const side = !isSolo() && whichSide("Who is appealing?", match, first);
  const offers = html("div", { class: "tiles" });
  const hint = html("p", { class: "quiet small" });
  function offer() {
    const team = side ? side.querySelector(":checked").value : null;
    const open = appeals.filter(({ teams }) => !team || teams.includes(team));
    fill(offers, open.map(({ rule, name, teams }) => button(name, () => tell("appeal", { team: team || teams[0], rule }))));
    const how = "For what the camera could not see in the last flick. The referee asks, and you settle it.";
    fill(hint, open.length ? how : "There is nothing to appeal against just now.");
  }
  if (side) side.addEventListener("change", offer);
  offer();
  openSheet("Appeal", side, hint, offers);
}

export const openAppeal = (match) => request("appeals").then((found) => showAppeals(match, found), toastRefusal);

export function openCards(match, cards) {
  function show(card, team) {
    const give = () => tell(card, { team });
    if (card !== "red_card") return give();
    return confirmFirst("Show a red card?", `${nameOf(match, team)} will forfeit the match.`, "Show it", give);
  }
  const offers = cards.map((card) => [titled(card), (team) => show(card, team)]);
  const hint = "Yellow warns, orange takes away the spare keeper, and red forfeits the match.";
  forASide("Cards", "For whom?", match, match.to_play, offers, hint);
}

const whole = (name, value, max) => ({ name, value, max, type: "number", inputmode: "numeric", min: 0, required: true });

/** `save` is given what reads a field as a number, and then the form’s data. It closes the sheet. */
function openForm(title, label, save, ...fields) {
  function onsubmit(event) {
    event.preventDefault();
    const typed = new FormData(event.target);
    save((name) => Number(typed.get(name)), typed);
  }
  openSheet(title, html("form", { class: "stack", onsubmit }, fields, html("button", { class: "primary" }, label)));
}

export function openScore(match) {
  function save(typed) {
    const isAsItStands = TEAMS.every((team) => typed(team) === state.board.match.score[team]);
    return isAsItStands ? closeSheet() : tell("both_scores", { score: TEAMS.map(typed) });
  }
  const fields = TEAMS.map((team) => field(nameOf(match, team), whole(team, match.score[team], 999)));
  openForm("Correct the score", "Set the score", save, html("div", { class: "row" }, fields));
}

/** `untilT` is the match’s time as the sheet opened, or that of the whistle if it has gone. */
function showMissedScore(match, untilT) {
  function save(typed, form) {
    const when = untilT - 60 * typed("minutes") - typed("seconds");
    if (when < 0) return toast(`That is before the match began. The most is ${clockTime(untilT)}.`);
    const twice = "A score has been added at that time already. Give another time.";
    return tell("missed_score", { team: form.get("side"), award: form.get("award"), when }, twice);
  }
  const kinds = match.scores.map(({ award, name }, index) =>
    choice(capitalised(name), null, { name: "award", value: award, checked: index === 0 }),
  );
  const ago = html("div", { class: "row" }, field("Minutes", whole("minutes", 0, 999)), field("Seconds", whole("seconds", 0, 59)));
  openForm(
    "A missed score",
    "Add it",
    save,
    whichSide("Who scored?", match, null),
    html("div", { class: "tiles", role: "radiogroup", "aria-label": "Kind of score", hidden: kinds.length === 1 }, kinds),
    group(match.phase === "interval" ? "How long before the whistle?" : "How long ago?", ago),
    html("p", { class: "quiet small" }, "Play goes on as it is. For a score that still needs its restart, use Award."),
  );
}

export const openMissedScore = (match) => request("time").then(({ t }) => showMissedScore(match, t), toastRefusal);

export function openRename(match) {
  function ask(team) {
    const save = (_, form) =>
      post(`matches/${encodeURIComponent(match.name)}/names`, { team, name: form.get("name") }).then(closeSheet, toastRefusal);
    const name = field("New name", { name: "name", value: match.teams[team].name, maxlength: LONGEST_NAME, autocomplete: "off" });
    openForm(`Rename ${nameOf(match, team)}`, "Rename", save, name);
  }
  openSheet("Rename a team", sideBySide(match, ask));
}

export function openClock({ clock }) {
  const periods = clock.periods.map((name, index) =>
    choice(capitalised(name), null, { name: "period", value: index + 1, checked: index + 1 === clock.period }),
  );
  openForm(
    "Correct the clock",
    "Set the clock",
    (typed) => tell("clock", { clock: 60 * typed("minutes") + typed("seconds"), period: typed("period") }),
    html("div", { class: "tiles", role: "radiogroup", "aria-label": "Period" }, periods),
    html(
      "div",
      { class: "row" },
      field("Minutes played", whole("minutes", Math.floor(clock.played_s / 60), 999)),
      field("Seconds", whole("seconds", clock.played_s % 60, 59)),
    ),
  );
}
