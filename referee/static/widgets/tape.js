// The fields for the tape measure's numbers. Only the length is needed.

import { Refusal, post } from "../shared/api.js";
import { all } from "../shared/dom.js";
import { changed, choice, field, fill, html } from "./elements.js";

// A number's field would drop the comma of 1220,5, and its keypad has no letters for a unit.
const AS_TYPED = { type: "text", autocapitalize: "none", autocomplete: "off", autocorrect: "off", spellcheck: "false", maxlength: 40 };
const size = (label, name, required = false) => field(label, { name, ...AS_TYPED, required });
const RUGBY_ONLY = ["girth", "posts", "bar"];
const row = (...children) => html("div", { class: "row" }, children);
const hint = (words) => html("p", { class: "quiet small" }, words);

/** Fills `form`, which may be a fieldset, with empty fields. Returns how to show a tape in it, and how to read one. */
export function tapeFields(form) {
  const box = (name) => form.elements.namedItem(name);
  const labelOf = (input) => input.labels[0].textContent;
  // A fieldset, unlike a form, gives only the first of the radio buttons that share a name.
  const game = () => form.querySelector('[name="game"]:checked').value || null;
  const postsRow = row(size("Between the posts", "posts"), size("Under the bar", "bar"));
  const girthField = size("Ball, short way", "girth");
  const more = html(
    "details",
    {},
    html("summary", {}, "More measurements (optional)"),
    html(
      "div",
      { class: "stack" },
      html(
        "div",
        { class: "stack", role: "radiogroup", "aria-label": "Game" },
        choice("Recognise the game", null, { name: "game", value: "", checked: true }),
        row(choice("Football", null, { name: "game", value: "football" }), choice("Rugby", null, { name: "game", value: "rugby" })),
      ),
      row(size("Width", "width"), size("Camera height", "height")),
      hint("The height is from the lens straight down to the cloth."),
      row(size("Base", "base"), size("Ball", "ball"), girthField),
      hint("Across the widest part, to half a millimetre. They are used to check the length."),
      postsRow,
    ),
  );

  function suitTheGame() {
    postsRow.hidden = girthField.hidden = game() !== "rugby";
  }

  /** What is being typed is left alone unless these are new numbers. */
  function show(tape) {
    if (!changed(form, tape) || !tape) return;
    const [ball, girth] = tape.ball_mm ?? [];
    const [posts, bar] = tape.posts_mm ?? [];
    form.querySelector(`[name="game"][value="${tape.game ?? ""}"]`).checked = true;
    const { length_mm: length, width_mm: width, camera_height_mm: height, base_mm: base } = tape;
    for (const [name, value] of Object.entries({ length, width, height, base, ball, girth, posts, bar })) {
      box(name).value = value ?? "";
    }
    // A height from last time must not be sent unseen.
    more.open = Boolean(tape.game || width || height || base || ball);
    suitTheGame();
  }

  /** Brings out the field that a refusal asks for, if it asks for one. */
  function offer(refusal) {
    if (all("input", more).some((input) => refusal.includes(`“${labelOf(input)}”`))) more.open = true;
  }

  function pair(both, complaint) {
    if (!both.includes(null)) return both;
    if (both.some((each) => each !== null)) throw new Refusal(complaint, 0);
    return null;
  }

  /** The referee reads the lengths, as it does for the command line. Those of the other game are left out. */
  async function read() {
    const chosen = game();
    const rugby = chosen === "rugby";
    const given = all('[type="text"]', form).filter((input) => input.value.trim() && (rugby || !RUGBY_ONLY.includes(input.name)));
    const lengths = await post("lengths", Object.fromEntries(given.map((input) => [labelOf(input), input.value])));
    const typed = (name) => lengths[labelOf(box(name))] ?? null;
    return {
      game: chosen,
      length_mm: typed("length"),
      width_mm: typed("width"),
      camera_height_mm: typed("height"),
      base_mm: typed("base"),
      ball_mm: pair(["ball", rugby ? "girth" : "ball"].map(typed), "Give both of the ball’s sizes, or neither."),
      posts_mm: rugby ? pair(["posts", "bar"].map(typed), "Give both the posts’ width and the bar’s height, or neither.") : null,
    };
  }

  fill(
    form,
    html("h2", {}, "Measure"),
    size("Length", "length", true),
    hint("Of the pitch, between the outer edges of its outermost lines. In millimetres, or with a unit: 1220, 122cm, 48in or 4ft."),
    more,
  );
  form.onchange = suitTheGame;
  changed(form, null);
  suitTheGame();
  return { show, read, game, offer };
}
