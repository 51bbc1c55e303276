// The live picture, and advice on aim, focus and light. Neither is asked for unless it is on show.

import { asBlob, polling, request } from "../shared/api.js";
import { byId, write } from "../shared/dom.js";
import { changed, fill, html } from "../widgets/elements.js";
import { counted } from "../widgets/words.js";
import { isMarking } from "./corners.js";

const PICTURE_EVERY_MS = 300;
const ADVICE_EVERY_MS = 1500;

const picture = byId("picture");
let step = null;
let calibrated = false;
let hasPicture = false;

const isOn = (...steps) => hasPicture && !byId("setup").hidden && steps.includes(step);
const wantsOverlay = () => step === "table" && calibrated && !isMarking();

function pictureQuery() {
  // Corners are marked when the table is not where it was thought to be, so nothing may be greyed out.
  if (step === "table" && isMarking()) return "?whole=1";
  return wantsOverlay() ? "?overlay=1" : "";
}

async function fetchPicture() {
  const blob = await request(`picture.jpg${pictureQuery()}`, { read: asBlob });
  const old = picture.src;
  picture.src = URL.createObjectURL(blob);
  picture.hidden = false;
  await picture.decode().catch(() => {}); // A broken picture is soon replaced.
  URL.revokeObjectURL(old);
}

function adviceLine({ ok, words }) {
  const mark = html("span", { class: "mark", role: "img", "aria-label": ok ? "Good" : "Needs attention" }, ok ? "✓" : "!");
  return html("li", { class: ok && "ok" }, mark, html("span", {}, words));
}

async function fetchAdvice() {
  const advice = await request("advice");
  if (changed(byId("advice"), advice)) fill(byId("advice"), advice.map(adviceLine));
}

const keepLooking = polling(() => isOn("camera", "table"), fetchPicture, PICTURE_EVERY_MS);
const keepAdvising = polling(() => isOn("camera"), fetchAdvice, ADVICE_EVERY_MS);

function cameraWords({ state, complaint, size, fps, dropped }, video) {
  if (state !== "live" || !size) return complaint ?? "There is no picture from the camera.";
  if (wantsOverlay()) return "Each line should run between its rails, and each piece be ringed.";
  const lost = dropped ? `, ${counted(dropped, "frame")} dropped` : "";
  const filmed = [video.fps < fps && `keeps ${video.fps} a second`, video.dropped && `has lost ${counted(video.dropped, "frame")}`];
  const ofVideo = filmed.some(Boolean) ? `. The video ${filmed.filter(Boolean).join(", and ")}` : "";
  return `Live: ${size.join(" × ")}, ${Math.round(fps)} frames a second${lost}${ofVideo}`;
}

export function showViewfinder({ camera, video, table }, shownStep) {
  [step, calibrated, hasPicture] = [shownStep, Boolean(table), Boolean(camera.size)];
  if (camera.size) byId("frame").style.aspectRatio = camera.size.join(" / ");
  byId("viewfinder").classList.toggle("stalled", camera.state !== "live");
  write(byId("camera-state"), cameraWords(camera, video));
  keepLooking();
  keepAdvising();
}
