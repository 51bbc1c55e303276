// The jobs in hand: reviews, films and exports. They go on whether or not a page is open.

import { post, remove } from "../shared/api.js";
import { all, byId, write } from "../shared/dom.js";
import { button, changed, fill, html, refusedPicture } from "../widgets/elements.js";
import { confirmFirst, toastRefusal } from "../widgets/sheet.js";
import { recall, remember } from "../widgets/storage.js";
import { sized } from "../widgets/words.js";
import { reportOf, titleOf } from "./results.js";

const MOST_DISMISSED = 50; // More than the referee remembers.

const awaited = new Set();
let dismissed = recall("referee-dismissed") ?? [];
let refresh = () => {};

export const isInHand = (job) => job.state === "waiting" || job.state === "running";

export function onWorkChanged(listener) {
  refresh = listener;
}

export const refreshWork = () => void refresh();

/** For a request after which the library or its work is different. */
export const thenRefresh = (request) => request.catch(toastRefusal).then(refreshWork);

/** If the job makes a file, and this page is still open, it is saved without another tap. */
export const startJob = (path) => thenRefresh(post(path).then(({ id }) => awaited.add(id)));

const fileOf = (job) => `/api/jobs/${job.id}/file`;
const link = (label, href, attributes = {}) => html("a", { class: "button pill", href, ...attributes }, label);
const card = (words, ...controls) => html("div", { class: "card beside" }, html("div", {}, words), controls);
const small = (words, mood = "quiet") => html("p", { class: `${mood} small` }, words);

/** Browsers would break a line at a score's dash. */
const withScoreUnbroken = (title) => title.split(/(\d+–\d+)/).map((part, n) => (n % 2 ? html("span", { class: "unbroken" }, part) : part));

function dismiss(job) {
  dismissed = [...dismissed, job.id].slice(-MOST_DISMISSED);
  remember("referee-dismissed", dismissed);
  refreshWork();
}

/** Its bar and stage are filled in by `showProgress`. `more` is offered once the job has ended. */
export function jobCard(job, title, more = null) {
  const heading = html("p", {}, html("b", {}, withScoreUnbroken(title)));
  if (isInHand(job)) {
    const progress = html("div", { "data-job": job.id }, html("progress", { "aria-label": title }), small(""));
    return card([heading, progress], button("Cancel", () => thenRefresh(remove(`jobs/${job.id}`)), { class: "pill" }));
  }
  if (job.state === "outdated") {
    const again = () => startJob(`matches/${encodeURIComponent(job.subject)}/exports/${job.kind}`);
    return card([heading, small("The match has changed since.", "ask")], button("Make it again", again, { class: "pill" }), more);
  }
  if (job.failure) return card([heading, small(job.failure, "failed")], more);
  const warnings = job.warnings.map((words) => small(words, "ask"));
  // Another phone may have corrected the match. Then the download is refused, and the card must say why.
  const result = job.has_file ? link("Download", fileOf(job), { download: true, onclick: refreshWork }) : link("See the report", reportOf(job.match));
  return card([heading, warnings], result, more);
}

export function showProgress(jobs) {
  for (const job of jobs) {
    for (const { firstChild: bar, lastChild: stage } of all(`[data-job="${job.id}"]`)) {
      if (job.done > 0) bar.value = job.done;
      else bar.removeAttribute("value");
      const doing = job.state === "waiting" ? "Waiting its turn" : job.stage || "Starting";
      write(stage, job.done > 0 ? `${doing}: ${Math.floor(job.done * 100)}%` : `${doing}…`);
    }
  }
}

function discardFirstAsking(id, title) {
  const consequence = `${title} goes to the bin, where it stays until the bin is emptied.`;
  confirmFirst("Discard this video?", consequence, "Discard it", () => thenRefresh(remove(`uploads/${id}`)));
}

/** What has become of an upload that is not under review, and the label of the way on. */
function standingOf({ is_whole, arrived_bytes, size_bytes, failure }) {
  if (!is_whole) return [small(`${sized(arrived_bytes)}${size_bytes ? ` of ${sized(size_bytes)}` : ""} has arrived.`), "Carry on"];
  return failure ? [small(failure, "failed"), "Try again"] : [small("It has arrived, and has not been reviewed."), "Review it"];
}

const pictureOf = ({ id, has_picture }) => has_picture && refusedPicture(`/api/uploads/${id}/refused.jpg`);

function uploadCard(upload, job, isOwner) {
  const title = upload.videos.join(", ") || "Part of a video";
  if (job && isInHand(job)) return jobCard(job, title);
  const [why, wayOn] = standingOf({ ...upload, failure: job?.failure ?? upload.failure });
  const discard = isOwner && button("Discard…", () => discardFirstAsking(upload.id, title), { class: "pill" });
  const controls = html("div", { class: "row" }, discard, link(wayOn, `#/upload/${upload.id}`));
  return html("div", { class: "card stack" }, html("p", {}, html("b", {}, title)), why, pictureOf(upload), controls);
}

function cards({ jobs, uploads, is_owner }, { matches, exports }) {
  const latest = [...new Map(jobs.map((job) => [`${job.kind} ${job.subject}`, job])).values()];
  const ofMatches = latest.map((job) => {
    const match = matches.find(({ name }) => name === (job.match ?? job.subject));
    const isNews = job.state !== "cancelled" && !(job.kind === "film" && job.state === "done") && !dismissed.includes(job.id);
    if (!match || !isNews) return null;
    const what = { review: "Reviewed", film: "Film" }[job.kind] ?? exports.find(({ name }) => name === job.kind).file_name;
    return jobCard(job, `${what}: ${titleOf(match)}`, button("×", () => dismiss(job), { class: "pill", "aria-label": "Dismiss" }));
  });
  return [...uploads.map((upload) => uploadCard(upload, latest.find(({ subject }) => subject === upload.id), is_owner)), ...ofMatches];
}

export function showWork(work, library) {
  const { jobs, uploads } = work;
  if (changed(byId("work"), [jobs.map(({ id, state }) => [id, state]), uploads, dismissed, library.matches.map(titleOf)])) {
    fill(byId("work"), cards(work, library).map((each) => each && html("li", {}, each)));
  }
  showProgress(jobs);
  for (const job of jobs) if (job.has_file && awaited.delete(job.id)) link("", fileOf(job), { download: true }).click();
}
