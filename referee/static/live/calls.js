// The last call or open question, the earlier calls, and a closer look at any one of them.

import { getOnce, request, unlessRefusal } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { button, changed, fill, html, shrinkToFit, writeToFit } from "../widgets/elements.js";
import { openSheet, toastRefusal } from "../widgets/sheet.js";
import { millimetres, titled } from "../widgets/words.js";
import { askForReplay, state, tell } from "./inputs.js";

export const shownCall = (match) => match.question ?? match.on_show;

/** The call may have been withdrawn by the time that its picture is asked for. */
function pictureOf(match, call, instead = () => {}) {
  function gone({ target }) {
    if (!target.isConnected) return;
    target.remove();
    instead();
  }
  const src = `/api/calls/${call.number}.jpg?match=${encodeURIComponent(match.name)}`;
  return html("img", { loading: "lazy", src, alt: "The moment of the call", onerror: gone });
}

export function marginOf({ gap_mm, margin_mm }) {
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
    !call.notice && button("Replay this call", () => askForReplay({ call: call.number }), { class: "primary" }),
    call.rule && clauseOf(call.rule),
    call.overrules.length > 0 && [
      !isLatest && html("p", { class: "quiet small" }, "If you change it, everything since is judged again."),
      !call.sure && verdicts("yes", "no"),
      verdicts(...call.overrules),
      call.overruled && button("Restore the first call", () => tell("restore", { call: call.number })),
    ],
  );
}

function showEarlierCalls({ calls }) {
  const row = (call) => [
    html("span", { class: "number" }, call.number),
    html("span", {}, call.words),
    call.has_picture && pictureOf(state.board.match, call),
  ];
  const items = calls.map((call) => html("li", {}, button(row(call), () => openCall(call))));
  openSheet(
    "Earlier calls",
    html("p", { class: "quiet" }, items.length ? "Tap one to replay it, read its rule or change it." : "No calls yet."),
    html("ol", { class: "earlier" }, items.reverse()),
  );
}

export const openEarlierCalls = () => request("calls").then(showEarlierCalls, toastRefusal);

function clauseLine(rule) {
  const line = html("p", {}, rule);
  getOnce(`clause/${rule}`).then(({ title }) => {
    line.append(` · ${title}`);
    shrinkToFit(byId("call-facts"));
  }, unlessRefusal);
  return line;
}

export function showLastCall(match, isAssistant) {
  const call = shownCall(match);
  const asking = Boolean(match.question);
  if (!changed(byId("call"), [match.name, call, asking, match.calls.length > 0, match.opinion, isAssistant, byId("call").clientWidth])) return;
  byId("call").classList.toggle("asking", asking);
  byId("answers").hidden = !asking;
  byId("call-facts").hidden = asking;
  byId("call-words").classList.toggle("quiet", !call && !match.opinion);
  const none = isAssistant ? "Ask, and I will say what I saw." : match.calls.length ? "No call to show." : "No calls yet.";
  writeToFit(byId("call-words"), match.opinion ?? call?.words ?? none);
  byId("call-look").disabled = !call?.has_picture && !call?.rule;
  const withoutPicture = () => fill(byId("call-look"), "Read the rule");
  if (call?.has_picture) fill(byId("call-look"), pictureOf(match, call, withoutPicture));
  else withoutPicture();
  fill(byId("call-facts"), call && [marginOf(call), call.rule && clauseLine(call.rule)]);
}

byId("call-look").addEventListener("click", () => openCall(shownCall(state.board.match)));
