// The last call or open question, the earlier calls, and a closer look at any one of them.

import { getOnce, unlessRefusal } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { button, changed, fill, html, writeToFit } from "../widgets/elements.js";
import { openSheet } from "../widgets/sheet.js";
import { millimetres, titled } from "../widgets/words.js";
import { state, tell } from "./inputs.js";

// Neither a refusal nor a pause should hide the call that the players are arguing over.
const REFUSALS = ["not_allowed", "nothing_to_change"];
const PAUSES = ["paused", "resumed"];

const latestBut = (match, reasons) => match.calls.findLast((call) => !reasons.includes(call.reason));

const shownCall = (match) => match.question ?? latestBut(match, [...REFUSALS, ...PAUSES]);

/** What an overrule must add to hit the call on show. With no number, an undo would take back the pause. */
export function aim(match) {
  const call = shownCall(match);
  return call && !call.notice && call.number !== latestBut(match, REFUSALS)?.number ? { call: call.number } : {};
}

/** The referee keeps only the latest picture, so this one may have gone by the time it is asked for. */
function pictureOf(match, call, instead = () => {}) {
  function gone({ target }) {
    if (!target.isConnected) return;
    target.remove();
    instead();
  }
  const src = `/api/calls/${call.number}.jpg?match=${encodeURIComponent(match.name)}`;
  return html("img", { src, alt: "The moment of the call", onerror: gone });
}

function marginOf({ gap_mm, margin_mm }) {
  const length = gap_mm ?? margin_mm;
  return length !== null && html("p", {}, html("b", {}, millimetres(length)), gap_mm === null ? " margin" : " gap");
}

function clauseOf(rule) {
  const box = html("div", { class: "note stack" }, html("h3", {}, rule));
  getOnce(`clause/${rule}`).then(
    (clause) => fill(box, html("h3", {}, `${clause.id} · ${clause.title}`), html("p", {}, clause.rule.replaceAll("`", ""))),
    unlessRefusal,
  );
  return box;
}

function openCall(call) {
  const { match } = state.board;
  const verdicts = (...inputs) =>
    html("div", { class: "row" }, inputs.map((input) => button(titled(input), () => tell(input, { call: call.number }))));
  const isLatest = call.number === match.calls.at(-1)?.number;
  openSheet(
    `Call ${call.number}`,
    html("p", { class: "said" }, call.words),
    call.has_picture && pictureOf(match, call),
    marginOf(call),
    call.rule && clauseOf(call.rule),
    !call.notice && [
      !isLatest && html("p", { class: "quiet small" }, "If you change it, everything since is judged again."),
      !call.sure && verdicts("yes", "no"),
      verdicts("undo", "other_team", "play_on"),
    ],
  );
}

export function openEarlierCalls() {
  const row = (call) => [html("span", { class: "number" }, call.number), html("span", {}, call.words)];
  const items = state.board.match.calls.map((call) => html("li", {}, button(row(call), () => openCall(call))));
  openSheet(
    "Earlier calls",
    html("p", { class: "quiet" }, items.length ? "Tap one to read its rule or overrule it." : "No calls yet."),
    html("ol", { class: "earlier" }, items.reverse()),
  );
}

function clauseLine(rule) {
  const line = html("p", {}, rule);
  getOnce(`clause/${rule}`).then(({ title }) => line.append(` · ${title}`), unlessRefusal);
  return line;
}

export function showLastCall(match) {
  const call = shownCall(match);
  const asking = Boolean(match.question);
  if (!changed(byId("call"), [match.name, call, asking])) return;
  byId("call").classList.toggle("asking", asking);
  byId("answers").hidden = !asking;
  byId("call-facts").hidden = asking;
  byId("call-words").classList.toggle("quiet", !call);
  writeToFit(byId("call-words"), call?.words ?? "No calls yet.", 56, 78);
  byId("call-look").disabled = !call?.has_picture && !call?.rule;
  const withoutPicture = () => fill(byId("call-look"), "Read the rule");
  if (call?.has_picture) fill(byId("call-look"), pictureOf(match, call, withoutPicture));
  else withoutPicture();
  fill(byId("call-facts"), call && [marginOf(call), call.rule && clauseLine(call.rule)]);
}

byId("call-look").addEventListener("click", () => openCall(shownCall(state.board.match)));
