// The form that has a video reviewed.

import { Refusal, getOnce, post, request, unlessRefusal } from "../shared/api.js";
import { byId, write } from "../shared/dom.js";
import { changed, choice, fill, group } from "../widgets/elements.js";
import { fixtureFields } from "../widgets/fixture.js";
import { recall, remember } from "../widgets/storage.js";
import { tapeFields } from "../widgets/tape.js";
import { TEAMS, sized } from "../widgets/words.js";
import { refreshWork } from "./jobs.js";
import { chosenFiles, forgetChosen, isSending, sendChosen, showChosen } from "./videos.js";

export const UPLOAD = "#/upload";

const form = byId("details");
const box = (name) => form.elements.namedItem(name);
let tape = null;
let book = null;
let kept = null;
let given = null;
let readFixture = null;
let uploadId = "";
let isSubmitting = false;

function complain(words) {
  byId("failure").hidden = !words;
  write(byId("failure"), words ?? "");
  if (words?.includes("“Frames a second”")) box("fps").closest("details").open = true;
  if (words) tape?.offer(words);
  scrollTo(0, 0);
}

function complainOf(error) {
  unlessRefusal(error);
  complain(error.message);
}

const isOnKeptTable = () => box("table")?.value === "kept";

function suitTheTable() {
  byId("tape").hidden = byId("tape").disabled = isOnKeptTable();
  const table = isOnKeptTable() ? kept : { game: tape.game() };
  if (changed(byId("fixture"), table)) readFixture = fixtureFields(byId("fixture"), book, table, readFixture?.() ?? given);
}

function tableChoice(measured) {
  const teams = TEAMS.map((team) => kept.kits[team].colour).join(" and ");
  return group(
    "Which table?",
    choice("The referee’s own", `Filmed by its camera, from the same place: ${kept.game}, ${teams}.`, { name: "table", value: "kept", checked: !measured }),
    choice("Learn it from the video", "It must show both teams lined up, with the ball on or near the centre spot.", { name: "table", value: "measured", checked: measured }),
  );
}

const restOf = ({ arrived_bytes, size_bytes }) =>
  `Only ${sized(arrived_bytes)} of ${sized(size_bytes)} arrived. Choose the same video again, and only the rest is sent.`;

/** Starts from what was typed for that upload. A new one starts from the last that this phone sent. */
async function build(id) {
  readFixture = null;
  const [rules, usual, work] = await Promise.all([getOnce("rules"), request("uploads"), request("jobs")]);
  const upload = work.uploads.find((each) => each.id === id);
  const last = upload ? upload.details : recall("referee-review");
  const blank = upload ? { fixture: { level: usual.fixture.level } } : usual;
  [book, kept, given, uploadId, readFixture] = [rules, usual.table, last ?? blank, upload?.is_whole ? id : "", null];
  fill(byId("which-table"), kept && tableChoice(!last || Boolean(last.tape)));
  tape = tapeFields(byId("tape"));
  tape.show(last?.tape ?? usual.tape);
  for (const name of ["fps", "slowed"]) box(name).value = last?.[name] ?? "";
  changed(byId("fixture"), null);
  suitTheTable();
  if (upload) forgetChosen();
  showChosen(uploadId ? upload.videos : null);
  complain(upload && (upload.is_whole ? upload.failure : restOf(upload)));
}

/** With an `id`, for videos that have been sent already. */
export function showUpload(id) {
  if (!isSending()) build(id).catch(complainOf);
}

async function review() {
  byId("failure").hidden = true;
  const number = (name) => (box(name).value === "" ? null : Number(box(name).value.replace(",", ".")));
  const details = { tape: isOnKeptTable() ? null : await tape.read(), ...readFixture() };
  const wanted = { ...details, fps: number("fps"), slowed: number("slowed") };
  if (!uploadId) {
    if (chosenFiles().length === 0) throw new Refusal("Choose the video first.", 0);
    const upload = await sendChosen(wanted);
    if (!upload) return refreshWork();
    uploadId = upload.id;
    showChosen(upload.videos);
    forgetChosen();
  }
  remember("referee-review", details);
  await post(`uploads/${uploadId}/review`, wanted).finally(refreshWork);
  location.hash = "";
}

form.addEventListener("change", ({ target }) => book && ["table", "game"].includes(target.name) && suitTheTable());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!readFixture || isSubmitting) return;
  isSubmitting = true;
  review()
    .catch(complainOf)
    .finally(() => (isSubmitting = false));
});
