// The More sheet: everything that is not needed at every flick.

import { getOnce } from "../shared/api.js";
import { button, html, nameOf } from "../widgets/elements.js";
import { cardLink } from "../widgets/fixture.js";
import { invite } from "../widgets/invite.js";
import { closeSheet, confirmFirst, openSheet, toastRefusal } from "../widgets/sheet.js";
import { titled } from "../widgets/words.js";
import { canKeepAwake } from "./connection.js";
import { openAppeal, openAward, openCards, openClock, openMissedScore, openRename, openScore, sideBySide } from "./corrections.js";
import { isSolo, startMatch, state, tell } from "./inputs.js";
import { declarationButton, declarations } from "./pad.js";
import { turnPlan } from "./plan.js";
import { openWays } from "./ways.js";

const section = (title, ...buttons) => [html("h3", {}, title), html("div", { class: "tiles" }, buttons)];

const link = (label, href) => html("a", { class: "button", href }, label);

function openEnds(match) {
  const towards = sideBySide(match, (team) => tell("attacks_right", { team }));
  openSheet("Ends", html("p", {}, "Who is playing towards the right of the camera’s picture?"), towards);
}

function openToss(match) {
  openSheet("The toss", html("p", {}, "Who kicks off, or shoots first?"), sideBySide(match, (team) => tell("toss", { team })));
}

function endPeriod(match) {
  confirmFirst(`End the ${match.clock.name}?`, "The whistle goes now.", "End it", () => tell("end_period"));
}

function endMatch(match) {
  const score = `${nameOf(match, "home")} ${match.score.home}–${match.score.away} ${nameOf(match, "away")}`;
  confirmFirst("End the match?", `It is full time now, with the score as it stands: ${score}. Undo takes it back.`, "End it", () => tell("end_match"));
}

function showMore(book) {
  const { match } = state.board;
  const rules = book.rule_sets.find(({ name }) => name === match.rules);
  const cards = rules.inputs.filter((input) => input.endsWith("_card"));
  const plain = (input) => rules.inputs.includes(input) && button(titled(input), () => tell(input));
  const others = (isSolo() ? [] : declarations(match).others).map(([team, input]) => declarationButton(match, team, input));
  function turn() {
    turnPlan();
    closeSheet();
  }
  openSheet(
    "More",
    html("h3", {}, "We are here: who has the ball?"),
    sideBySide(match, (team) => tell("has_ball", { team })),
    section(
      "Set the referee right",
      button("Award…", () => openAward(state.board.match)),
      button("Appeal…", () => openAppeal(state.board.match)),
      button("Score…", () => openScore(state.board.match)),
      button("Missed score…", () => openMissedScore(state.board.match)),
      button("Clock…", () => openClock(state.board.match)),
      plain("retake"),
      button("Ends…", () => openEnds(match)),
      cards.length > 0 && button("Cards…", () => openCards(match, cards)),
    ),
    section(
      "The match",
      match.can_carry_on && button("Carry on the period", () => tell("resume")),
      match.phase !== "interval" && button("End the period", () => endPeriod(match)),
      !match.over && button("End the match", () => endMatch(state.board.match)),
      button("Assistant, solo play…", openWays),
      button("Rename a team…", () => openRename(state.board.match)),
      button("New match", () => startMatch()),
      button("The toss…", () => openToss(match)),
      plain("extra_time"),
      plain("golden_goal"),
      link("The report", `/matches/${match.name}/`),
      link("Library", "/matches"),
      html("a", cardLink({ ...state.board.settings.fixture, rules: match.rules }), "Table card"),
    ),
    section(
      "Phones and table",
      state.isOwner && button("Invite", invite),
      button("Turn the plan", turn),
      link("Sound and lights", "#sound"),
      link("Set-up", "#teams"),
    ),
    others.length > 0 && section("Declare out of turn", others),
    !canKeepAwake &&
      html("p", { class: "quiet small" }, "This browser will let the screen sleep. Lengthen auto-lock in the phone’s settings."),
  );
}

export const openMore = () => getOnce("rules").then(showMore, toastRefusal);
