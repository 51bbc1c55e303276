// The library page: chooses the screen, and keeps what it shows up to date.

import { polling, request, unlessRefusal } from "../shared/api.js";
import { byId, write } from "../shared/dom.js";
import { invite } from "../widgets/invite.js";
import { closeSheet } from "../widgets/sheet.js";
import { showBin, showShortage } from "./bin.js";
import { isInHand, onWorkChanged, showWork } from "./jobs.js";
import { LEAGUE, showLeague } from "./league.js";
import { showMatchSheet } from "./match-sheet.js";
import { LISTING_MS, showMatches, showRivalries } from "./results.js";
import { UPLOAD, showUpload } from "./upload.js";

const ASK_EVERY_MS = 700;
let library = null;
let bin = null;
let work = { jobs: [], uploads: [] };
let ended = null;

const listing = (path) => request(path, { patienceMs: LISTING_MS });

const isChosen = ({ name }) => location.hash === `#${encodeURIComponent(name)}`;

function show() {
  if (!library) return;
  byId("to-referee").hidden = !library.is_live;
  byId("invite").hidden = !bin.is_owner;
  showWork(work, library);
  showMatches(library.matches);
  showRivalries(library.head_to_head);
  showMatchSheet(library.matches.find(isChosen), library.exports, work.jobs, bin.is_owner);
  showBin(bin);
  showShortage(bin, library.matches);
}

/** The list is costly, and changes when a job ends. */
async function catchUp() {
  try {
    const latest = await request("jobs");
    const now = String(latest.jobs.filter((job) => !isInHand(job)).map(({ id }) => id));
    if (now !== ended) {
      if (location.hash === LEAGUE) showLeague();
      [library, bin] = await Promise.all([listing("matches"), listing("bin")]);
    }
    [work, ended] = [latest, now];
    byId("trouble").hidden = true;
    show();
  } catch (error) {
    unlessRefusal(error);
    if (error.status === 401) location.reload();
    byId("trouble").hidden = false;
    write(byId("trouble"), error.message);
  }
}

const follow = polling(() => work.jobs.some(isInHand), catchUp, ASK_EVERY_MS);

function refresh() {
  ended = null;
  return catchUp().then(follow);
}

function route() {
  const uploading = location.hash.startsWith(UPLOAD);
  const isLeague = location.hash === LEAGUE;
  byId("library").hidden = uploading || isLeague;
  byId("league").hidden = !isLeague;
  byId("upload").hidden = !uploading;
  if (!location.hash || uploading || isLeague) closeSheet();
  if (isLeague) showLeague();
  if (uploading) showUpload(location.hash.slice(UPLOAD.length + 1));
  show();
}

onWorkChanged(refresh);
byId("invite").addEventListener("click", invite);
addEventListener("hashchange", route);
// Coming back from a report, whose score may have been corrected.
addEventListener("pageshow", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
route();
