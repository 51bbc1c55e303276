// The league table's screen: a table for each game, of every match, one night or a season.

import { request, unlessRefusal } from "../shared/api.js";
import { byId, write } from "../shared/dom.js";
import { changed, fill, html } from "../widgets/elements.js";
import { recall, remember } from "../widgets/storage.js";
import { capitalised } from "../widgets/words.js";
import { LISTING_MS } from "./results.js";

export const LEAGUE = "#/league";

const SEASON = "season";
const DAY = { weekday: "short", day: "numeric", month: "short", year: "numeric" };
const COLUMNS = {
  played: ["P", "Played"],
  won: ["W", "Won"],
  drawn: ["D", "Drawn"],
  lost: ["L", "Lost"],
  scored: ["F", "For"],
  conceded: ["A", "Against"],
  difference: ["+/−", "Difference"],
  points: ["Pts", "Points"],
};

const [which, from, to] = ["league-which", "league-from", "league-to"].map(byId);
let asked = 0;

// A date with no time would be read as Greenwich's, and be the day before in America.
const dayOf = (date) => new Date(`${date}T12:00`).toLocaleDateString("en-GB", DAY);

const figure = (row, name) => (name === "difference" && row[name] > 0 ? `+${row[name]}` : String(row[name]).replace("-", "−"));

function tableOf(game, rows) {
  const heading = (short, long, attributes) => html("th", { scope: "col", "aria-label": long, title: long, ...attributes }, short);
  const line = (row) =>
    html(
      "tr",
      {},
      html("td", { class: "quiet" }, row.place),
      html("th", { scope: "row", class: "name" }, html("bdi", {}, capitalised(row.name))),
      Object.keys(COLUMNS).map((name) => html("td", {}, figure(row, name))),
    );
  const headings = Object.values(COLUMNS).map((each) => heading(...each));
  return html(
    "table",
    { "aria-label": capitalised(game) },
    html("thead", {}, html("tr", {}, heading("", "Place"), heading("Team", "Team", { class: "name" }), headings)),
    html("tbody", {}, rows.map(line)),
  );
}

const card = ({ game, first_day, last_day, rows, rules, unfinished }) =>
  html(
    "section",
    { class: "card stack" },
    html("h2", {}, capitalised(game)),
    html("p", { class: "quiet small" }, [...new Set([first_day, last_day])].map(dayOf).join(" to ")),
    rows.length > 0 && [html("div", { class: "wide" }, tableOf(game, rows)), html("p", { class: "quiet small" }, rules)],
    unfinished > 0 && html("p", { class: "ask small" }, `Unfinished matches left out: ${unfinished}. End one in the library to make it count.`),
  );

function offer(nights) {
  const chosen = which.value;
  // A night whose matches have gone stays while it is chosen, so that the choice says what is shown.
  const offered = new Set([...nights, ...(chosen && chosen !== SEASON ? [chosen] : [])]);
  if (!changed(which, [...offered])) return;
  const option = (value, label) => html("option", { value, selected: value === chosen }, label);
  fill(which, option("", "Every match"), option(SEASON, "A season, by its dates"), [...offered].map((night) => option(night, `The night of ${dayOf(night)}`)));
}

function tell(words, isBad = false) {
  byId("league-note").hidden = !words;
  byId("league-note").classList.toggle("bad", isBad);
  write(byId("league-note"), words);
}

/** Asks afresh, since a result may have come in or been corrected. */
export async function showLeague() {
  const mine = ++asked;
  const isSeason = which.value === SEASON;
  const wanted = Object.entries(isSeason ? { from: from.value, to: to.value } : { night: which.value }).filter(([, day]) => day);
  byId("league-days").hidden = !isSeason;
  try {
    const { tables, nights } = await request(`league?${new URLSearchParams(wanted)}`, { patienceMs: LISTING_MS });
    if (mine !== asked) return;
    offer(nights);
    fill(byId("league-tables"), tables.map(card));
    tell(tables.length > 0 ? "" : `There are no results ${wanted.length > 0 ? "for those dates" : "yet"}.`);
  } catch (error) {
    unlessRefusal(error);
    if (mine !== asked) return;
    fill(byId("league-tables"));
    tell(error.message, true);
  }
}

const kept = recall("referee-season");
[from.value, to.value] = [kept?.from ?? "", kept?.to ?? ""];
offer([]);
byId("league").addEventListener("change", () => {
  remember("referee-season", { from: from.value, to: to.value });
  showLeague();
});
