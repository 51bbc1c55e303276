// The sheets that set the referee right: awards, appeals, cards, the score and the clock.

import { badge, button, choice, field, group, html, nameOf } from "../widgets/elements.js";
import { closeSheet, confirmFirst, openSheet } from "../widgets/sheet.js";
import { TEAMS, capitalised, titled } from "../widgets/words.js";
import { tell } from "./inputs.js";

export const sideBySide = (match, act) =>
  html("div", { class: "row" }, TEAMS.map((team) => button(badge(match, team), () => act(team))));

/** Asks which side, then what. `offers` are [label, what to do for the side]. */
function forASide(title, question, match, first, offers, hint) {
  const sides = TEAMS.map((team) =>
    html(
      "label",
      { class: "choice" },
      html("input", { type: "radio", name: "side", value: team, checked: team === first }),
      badge(match, team),
    ),
  );
  const side = group(question, html("div", { class: "row" }, sides));
  const buttons = offers.map(([label, act]) => button(label, () => act(side.querySelector(":checked").value)));
  openSheet(title, side, html("p", { class: "quiet small" }, hint), html("div", { class: "tiles" }, buttons));
}

export function openAward(match) {
  const offer = (label, details) => [capitalised(label), (team) => tell("award", { team, ...details })];
  const offers = match.awards.flatMap(({ award, name }) =>
    award === "free_kick"
      ? [offer(`direct ${name}`, { award, direct: true }), offer(`indirect ${name}`, { award, direct: false })]
      : [offer(name, { award })],
  );
  forASide("Award", "To whom?", match, match.team, offers, "A restart is placed by where the ball now lies.");
}

export function openAppeal(match, appeals) {
  const offers = appeals.map(({ rule, title }) => [title, (team) => tell("appeal", { team, rule })]);
  const waiting = TEAMS.find((team) => team !== match.team);
  const hint = "For what the camera could not see in the last flick. The referee asks, and you settle it between you.";
  forASide("Appeal", "Who is appealing?", match, waiting, offers, hint);
}

export function openCards(match, cards) {
  function show(card, team) {
    const give = () => tell(card, { team });
    if (card !== "red_card") return give();
    return confirmFirst("Show a red card?", `${nameOf(match, team)} will forfeit the match.`, "Show it", give);
  }
  const offers = cards.map((card) => [titled(card), (team) => show(card, team)]);
  const hint = "Yellow warns, orange takes away the spare keeper, and red forfeits the match.";
  forASide("Cards", "For whom?", match, match.team, offers, hint);
}

const whole = (name, value, max) => ({ name, value, max, type: "number", inputmode: "numeric", min: 0, required: true });

function openForm(title, label, save, ...fields) {
  function onsubmit(event) {
    event.preventDefault();
    closeSheet();
    const typed = new FormData(event.target);
    save((name) => Number(typed.get(name)));
  }
  openSheet(title, html("form", { class: "stack", onsubmit }, fields, html("button", { class: "primary" }, label)));
}

export function openScore(match) {
  async function save(typed) {
    for (const team of TEAMS) {
      if (typed(team) !== match.score[team]) await tell("score", { team, points: typed(team) });
    }
  }
  const fields = TEAMS.map((team) => field(nameOf(match, team), whole(team, match.score[team], 999)));
  openForm("Correct the score", "Set the score", save, html("div", { class: "row" }, fields));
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
