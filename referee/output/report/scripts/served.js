// What a served report can do: mend the match, judge it again, and save a dispute.

const NOTICE_MS = 6000;
/** How long a dispute's file is held. The browser has long since taken it by then. */
const KEEP_MS = 60_000;

const announce = (words) => flash(byId("notice"), words, NOTICE_MS);

/** Posts about this match. It sets no time limit, since judging a long match or cutting a clip is slow. */
const postForMatch = (action, body, options = {}) =>
  post(`matches/${encodeURIComponent(match.served.name)}/${action}`, body, { patienceMs: null, ...options });

function setBusy(panel, busy) {
  panel.setAttribute("aria-busy", busy);
  for (const button of all("button", panel)) button.disabled = busy;
}

/** Does `work` with the buttons of `panel` off, and shows any refusal there. */
async function attempt(panel, work) {
  const focused = document.activeElement;
  const refusal = panel.querySelector(".refusal") ?? panel.appendChild(document.createElement("p"));
  refusal.className = "refusal";
  refusal.setAttribute("role", "alert");
  write(refusal, "");
  setBusy(panel, true);
  try {
    await work();
  } catch (error) {
    unlessRefusal(error);
    write(refusal, error.message);
  } finally {
    setBusy(panel, false);
    focused.focus({ preventScroll: true });
  }
}

/** Handles a dialog's form. It closes when `work` is done, and stays open to show a refusal. */
function onSubmit(id, work) {
  byId(id)?.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(event.target, async () => {
      await work(event.target);
      byId(id).close();
    });
  });
}

onClick("[data-opens]", (button) => {
  const dialog = byId(button.dataset.opens);
  write(dialog.querySelector(".refusal"), "");
  dialog.showModal();
});
onClick("dialog .cancel", (button) => button.closest("dialog").close());

/**
 * Loads the corrected page, and carries the reader's place over to it.
 * It never resolves, so that whatever is waiting on it stays switched off until the new page comes.
 */
function reloadAt(row, done = "Corrected.") {
  const place = { done, filters: chosenFilters(), playhead, row: row?.id, top: row?.getBoundingClientRect().top };
  history.scrollRestoration = "manual";
  history.replaceState({ place }, "", location.pathname);
  location.reload();
  return new Promise(() => {});
}

function returnTo(place) {
  const row = place.row && rowAt(place.row);
  history.replaceState(null, "");
  filter(place.filters, row);
  Object.assign(playhead, place.playhead);
  seek(playhead.t);
  if (row) {
    reveal(row);
    scrollBy(0, row.getBoundingClientRect().top - Math.max(place.top, row.getBoundingClientRect().top));
  }
  // The browser has done with scrolling by then, and may remember the place for Back and Reload again.
  addEventListener("pageshow", () => setTimeout(() => (history.scrollRestoration = "auto")), { once: true });
  announce(`${place.done} The score is ${byId("notice").dataset.score}.`);
}

if (history.state?.place) returnTo(history.state.place);

async function correct(said) {
  const { revision } = await postForMatch("corrections", { revision: match.served.revision, ...said });
  match.served.revision = revision;
}

onClick("[data-say]", (button) => {
  const panel = button.closest(".verdict");
  attempt(panel, async () => {
    await correct({ input: button.dataset.say, call: Number(panel.dataset.call) });
    await reloadAt(panel.closest("li"));
  });
});

onSubmit("set-score", async (form) => {
  const inputs = all("input", form);
  if (inputs.every((input) => input.valueAsNumber === Number(input.defaultValue))) return;
  await correct({ input: "both_scores", score: inputs.map((input) => input.valueAsNumber) });
  await reloadAt(null);
});

onClick('[data-opens="add-score"]', () => {
  const { minutes, seconds } = byId("add-score").querySelector("form").elements;
  setPlaying(false);
  [minutes.value, seconds.value] = clockTime(playhead.t, 1).split(":").map(Number);
});

onSubmit("add-score", async ({ elements: { team, award, minutes, seconds } }) => {
  const when = 60 * minutes.valueAsNumber + seconds.valueAsNumber;
  if (when > match.to_t) throw new Refusal(`The replay ends at ${clockTime(match.to_t)}. Give an earlier time.`, 0);
  await correct({ input: "missed_score", team: team.value, award: award.value, when });
  playhead.t = when;
  await reloadAt(null, "Added.");
});

onSubmit("end", async () => {
  await correct({ input: "end_match" });
  await reloadAt(null, "Full time.");
});

onSubmit("rename", async ({ elements: { team, called } }) => {
  await postForMatch("names", { team: team.value, name: called.value });
  await reloadAt(null, "Renamed.");
});

onClick('#judge [name="rules"]', ({ value, form }) => {
  for (const option of all("[data-offered-in]", form)) {
    const offered = option.dataset.offeredIn.split(" ").includes(value);
    showIf(option, offered);
    option.querySelector("input").disabled = !offered;
  }
});

onSubmit("judge", async (form) => {
  const chosen = new FormData(form);
  const choices = { rules: chosen.get("rules"), options: chosen.getAll("options"), level: chosen.get("level") };
  const { name } = await postForMatch("judge", choices);
  location.assign(`/matches/${encodeURIComponent(name)}/`);
});

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

onClick('[data-opens="dispute"]', (button) => {
  const form = byId("dispute").querySelector("form");
  form.reset();
  // A call that the players have corrected is their verdict already.
  const [kind = "", team = ""] = button.dataset.verdict?.split(" ") ?? [];
  form.elements.call.value = kind === "play_on" ? "nothing" : kind;
  form.elements.team.value = team;
  form.dataset.call = button.closest(".verdict").dataset.call;
  write(byId("disputed"), button.closest("li").querySelector("del, .words").textContent);
});

onSubmit("dispute", async (form) => {
  const number = Number(form.dataset.call);
  const { call, team, note } = Object.fromEntries(new FormData(form));
  const verdict = { call, team: (call !== "nothing" && team) || null, note };
  const name = `dispute-call-${number}.zip`;
  download(await postForMatch("disputes", { number, verdict }, { read: asBlob }), name);
  announce(`Saved as ${name}.`);
});
