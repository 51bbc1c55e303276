// The last call, or the open question, with its picture, margin and clause.

import { getOnce, unlessRefusal } from "./api.js";
import { marginOf, openCall, pictureOf, shownCall } from "./calls.js";
import { byId, changed, fill, html, writeToFit } from "./dom.js";
import { state } from "./state.js";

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
