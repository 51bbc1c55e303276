// The sheet for one match: its report, its film, its exports, and ending, choosing or deleting it.

import { post, remove } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { button, changed, html } from "../widgets/elements.js";
import { confirmFirst, openSheet } from "../widgets/sheet.js";
import { counted, lasting, sized } from "../widgets/words.js";
import { isInHand, jobCard, showProgress, startJob, thenRefresh } from "./jobs.js";
import { dateOf, reportOf, titleOf } from "./results.js";

const sheet = byId("sheet");
const pathOf = (match) => `matches/${encodeURIComponent(match.name)}`;
const labelled = (label, about) => html("span", {}, label, html("small", {}, about));

function leave() {
  if (!location.hash.startsWith("#/")) history.replaceState(null, "", location.pathname);
  changed(sheet, null);
}

/** A button that gives way to its job while that is in hand, and says why if it failed. */
function slowly(jobs, kind, title, label, path) {
  const job = jobs.filter((each) => each.kind === kind).at(-1);
  if (job && isInHand(job)) return jobCard(job, title);
  return [button(label, () => startJob(path), { class: "export" }), (job?.failure || job?.has_file) && jobCard(job, title)];
}

function exportOf(match, jobs, { name, about, file_name, is_slow }) {
  const [label, path] = [labelled(about, file_name), `${pathOf(match)}/exports/${name}`];
  if (is_slow) return slowly(jobs, name, file_name, label, path);
  return html("a", { class: "button export", href: `/api/${path}`, download: true }, label);
}

export function deleteFirstAsking(match) {
  leave();
  const consequence = `${titleOf(match)}, ${dateOf(match)}. It goes to the bin with its report and video, and can be restored from there.`;
  confirmFirst("Delete this match?", consequence, "Delete it", () => thenRefresh(remove(pathOf(match))));
}

function endFirstAsking(match) {
  leave();
  const consequence = `It will count as finished, with the score as it stands: ${titleOf(match)}.`;
  confirmFirst("End the match?", consequence, "End it", () => thenRefresh(post(`${pathOf(match)}/end`, {}, { patienceMs: null })));
}

function mending(match) {
  const end = labelled("End the match…", "It is unfinished, so it is left out of the league table and head to head.");
  const undo = labelled("Take back the End", "If it was ended by mistake. It will be unfinished again.");
  const choose = labelled("Make this one count", "The league table and head to head now go by another judgement of this match.");
  return [
    !match.result.finished && !match.in_play && button(end, () => endFirstAsking(match), { class: "export" }),
    match.result.can_undo_end && button(undo, () => thenRefresh(remove(`${pathOf(match)}/end`)), { class: "export" }),
    !match.counts && button(choose, () => thenRefresh(post(`${pathOf(match)}/choose`)), { class: "export" }),
  ];
}

function canExport(match, { is_slow, media_type }) {
  if (match.in_play) return !is_slow;
  return !media_type.startsWith("video/") || match.has_film || match.lacks_film;
}

function offers(match, exports, jobs) {
  const film = labelled("Make the film", "The report has diagrams until it has its video and close-ups.");
  return [
    html("a", { class: "button primary", href: reportOf(match.name) }, "See the report"),
    mending(match),
    match.lacks_film && !match.in_play && slowly(jobs, "film", "Making the film", film, `${pathOf(match)}/film`),
    html("h3", {}, "Export"),
    html("div", { class: "stack" }, exports.filter((each) => canExport(match, each)).map((each) => exportOf(match, jobs, each))),
    match.in_play && html("p", { class: "quiet small" }, "Its film, and exports with video in them, can be made once it is over."),
  ];
}

export function showMatchSheet(match, exports, allJobs, isOwner) {
  if (!match) return;
  const { result } = match;
  const jobs = allJobs.filter(({ subject }) => subject === match.name);
  if (changed(sheet, [match, isOwner, jobs.map(({ id, state }) => [id, state])])) {
    const facts = [dateOf(match), result && lasting(result.length_s), result && counted(result.calls, "call"), sized(match.size_bytes)];
    const scrolled = sheet.open ? sheet.scrollTop : 0;
    openSheet(
      titleOf(match),
      html("p", { class: "quiet" }, facts.filter(Boolean).join(" · ")),
      result && offers(match, exports, jobs),
      isOwner && !match.is_outside && !match.in_play && button("Delete…", () => deleteFirstAsking(match)),
    );
    sheet.scrollTop = scrolled;
  }
  showProgress(jobs);
}

sheet.addEventListener("close", leave);
