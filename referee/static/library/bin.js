// The bin, and what could go when the disk is short. Only the owner is offered deleting and emptying.

import { post, remove } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { button, changed, fill, html } from "../widgets/elements.js";
import { confirmFirst } from "../widgets/sheet.js";
import { counted, sized } from "../widgets/words.js";
import { thenRefresh } from "./jobs.js";
import { deleteFirstAsking } from "./match-sheet.js";
import { dateOf, titleOf } from "./results.js";

const MOST_OFFERED = 5; // More would push the matches off a phone's screen.

const sizeOf = (binned) => sized(binned.reduce((bytes, each) => bytes + each.size_bytes, 0));

const row = (title, facts, control) =>
  html("li", { class: "card beside" }, html("div", {}, html("b", {}, title), html("p", { class: "quiet small" }, facts)), control);

function emptyFirstAsking(binned) {
  const uploads = binned.filter(({ is_upload }) => is_upload).length;
  const matches = binned.length - uploads;
  const what = [matches && `${matches} ${matches === 1 ? "match" : "matches"}`, uploads && counted(uploads, "upload")];
  const consequence = `${what.filter(Boolean).join(" and ")} will go for good, with any video. That is ${sizeOf(binned)}.`;
  confirmFirst("Empty the bin?", consequence, "Empty it", () => thenRefresh(remove("bin")));
}

const emptying = (binned) => button("Empty the bin…", () => emptyFirstAsking(binned));

function binnedRow(each) {
  function restore({ currentTarget }) {
    currentTarget.disabled = true;
    thenRefresh(post(`bin/${each.id}/restore`).finally(() => (currentTarget.disabled = false)));
  }
  const facts = [each.is_upload ? "Not reviewed" : each.result && each.name, sized(each.size_bytes)];
  const control = button("Restore", restore, { class: "pill", "aria-label": `Restore ${titleOf(each)}` });
  return row(titleOf(each), facts.filter(Boolean).join(" · "), control);
}

export function showBin({ binned, is_owner }) {
  byId("bin").hidden = binned.length === 0;
  if (!changed(byId("bin"), [binned, is_owner])) return;
  fill(
    byId("bin"),
    html("h2", {}, "Bin"),
    html("p", { class: "quiet small" }, "What is here counts for nothing, and stays until the owner empties the bin."),
    html("ul", { class: "stack" }, binned.map(binnedRow)),
    is_owner && emptying(binned),
  );
}

function couldGoRow(match) {
  const control = button("Delete…", () => deleteFirstAsking(match), { class: "pill", "aria-label": `Delete ${titleOf(match)}` });
  return row(titleOf(match), `${dateOf(match)} · ${sized(match.size_bytes)}`, control);
}

function waysToMakeRoom(binned, oldest) {
  if (!binned.length && !oldest.length) return html("p", {}, "No match here has a video, so the room must be found elsewhere.");
  return [
    binned.length > 0 && [html("p", {}, `The bin holds ${sizeOf(binned)}.`), emptying(binned)],
    oldest.length > 0 && [
      html("p", {}, "The oldest matches with a video could go. The room comes back once the bin is emptied."),
      html("ul", { class: "stack" }, oldest.map(couldGoRow)),
    ],
  ];
}

export function showShortage({ is_short_of_room, could_go, binned, is_owner }, matches) {
  const oldest = could_go.flatMap((name) => matches.filter((match) => match.name === name)).slice(0, MOST_OFFERED);
  byId("shortage").hidden = !is_short_of_room;
  if (!changed(byId("shortage"), [oldest, binned, is_owner])) return;
  fill(
    byId("shortage"),
    html("p", {}, html("b", {}, "The disk is short of room."), " A match that will not fit is refereed without filming."),
    is_owner ? waysToMakeRoom(binned, oldest) : html("p", {}, "The owner’s phone can make room."),
  );
}
