// The form for the tape measure's numbers.

import { Refusal } from "./api.js";
import { byId, changed } from "./dom.js";

const form = byId("tape");
const box = (name) => form.elements.namedItem(name);
const typed = (name) => (box(name).value === "" ? null : Number(box(name).value));

function suitTheGame() {
  for (const part of form.querySelectorAll("[data-game]")) part.hidden = part.dataset.game !== box("game").value;
}

/** What is being typed is left alone unless the referee has kept new numbers. */
export function showTape(tape) {
  if (!changed(form, tape) || !tape) return;
  const [ball, girth] = tape.ball_mm ?? [];
  const [posts, bar] = tape.posts_mm ?? [];
  const { game, length_mm: length, width_mm: width, camera_height_mm: height, base_mm: base } = tape;
  for (const [name, value] of Object.entries({ game, length, width, height, base, ball, girth, posts, bar })) {
    box(name).value = value ?? "";
  }
  suitTheGame();
}

function pair(first, second, complaint) {
  const both = [typed(first), typed(second)];
  if (!both.includes(null)) return both;
  if (both.some((size) => size !== null)) throw new Refusal(complaint, 0);
  return null;
}

export function readTape() {
  const rugby = box("game").value === "rugby";
  return {
    game: box("game").value,
    length_mm: typed("length"),
    width_mm: typed("width"),
    camera_height_mm: typed("height"),
    base_mm: typed("base"),
    ball_mm: pair("ball", rugby ? "girth" : "ball", "Give both of the ball’s sizes, or neither."),
    posts_mm: rugby ? pair("posts", "bar", "Give both the posts’ width and the bar’s height, or neither.") : null,
  };
}

form.addEventListener("change", suitTheGame);
suitTheGame();
