// Who plays, and by which rules.

import { getOnce, unlessRefusal } from "./api.js";
import { byId, changed, choice, field, fill, group, html, write } from "./dom.js";
import { swatch } from "./kit.js";
import { optionList } from "./options.js";
import { state } from "./state.js";
import { startMatch } from "./telling.js";
import { TEAMS, capitalised, titled } from "./words.js";

const LONGEST_NAME = 24;

const form = byId("fixture");
let book = null;
let draft = null;

const named = (list, name) => list.find((each) => each.name === name);
const applies = (setting) => !setting.needs || draft.options.has(setting.needs);

function teamFields(kits) {
  const nameField = (team) =>
    field([swatch(team, kits[team]), `${capitalised(team)} team`], {
      value: draft.names[team] ?? "",
      placeholder: capitalised(kits[team].colour),
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      oninput: ({ target }) => (draft.names[team] = target.value),
    });
  const kickOff = (team) =>
    choice(capitalised(team), null, { name: "first", checked: team === draft.first, onchange: () => (draft.first = team) });
  return [html("div", { class: "row" }, TEAMS.map(nameField)), group("Who kicks off?", html("div", { class: "row" }, TEAMS.map(kickOff)))];
}

function numberField(setting, rules) {
  function oninput({ target }) {
    if (target.value === "") delete draft.numbers[setting.name];
    else draft.numbers[setting.name] = Number(target.value);
  }
  return field(titled(setting.name), {
    type: "number",
    inputmode: "decimal",
    min: setting.least,
    max: setting.most,
    step: setting.whole ? 1 : "any",
    title: setting.about,
    placeholder: rules[setting.name] ?? "As usual",
    value: draft.numbers[setting.name],
    oninput,
  });
}

/** The numbers and options, which depend on the rule set. */
function particulars() {
  const rules = named(book.rule_sets, draft.rules);
  const numbers = html("div", { class: "tiles" });
  const summary = html("summary");
  function onChange() {
    fill(numbers, book.settings.filter(applies).map((setting) => numberField(setting, rules)));
    write(summary, `Options: ${[...draft.options].map(titled).join(", ") || "none"}`);
  }
  const options = optionList(rules.options.map((name) => named(book.options, name)), draft.options, onChange);
  // The numbers come last, so that one appearing does not move the option that was just tapped.
  return [html("details", {}, summary, html("div", {}, options)), numbers];
}

function build(table, fixture) {
  const ruleSets = book.rule_sets.filter(({ game }) => game === table.game);
  draft = {
    names: { ...fixture.names },
    rules: (named(ruleSets, fixture.rules) ?? ruleSets.find((each) => each.default)).name,
    level: fixture.level,
    options: new Set(fixture.options),
    numbers: { ...fixture.numbers },
    first: "home",
  };
  const rest = html("div", { class: "stack" }, particulars());
  const radios = (key, list, then = () => {}) =>
    list.map(({ name, about }) => {
      function onchange() {
        draft[key] = name;
        then();
      }
      return choice(titled(name), about, { name: key, checked: name === draft[key], onchange });
    });
  fill(
    form,
    teamFields(table.kits),
    group("Rules", radios("rules", ruleSets, () => fill(rest, particulars()))),
    group("How much is called", radios("level", book.levels)),
    rest,
  );
}

export function showFixture({ table, settings }) {
  byId("no-table").hidden = Boolean(table);
  byId("start").disabled = !table || !book;
  if (!book) {
    getOnce("rules").then((found) => {
      book = found;
      if (state.board) showFixture(state.board);
    }, unlessRefusal);
  } else if (table && changed(form, [table.game, table.kits, settings.fixture])) build(table, settings.fixture);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { names, rules, level, options, first } = draft;
  const numbers = Object.fromEntries(Object.entries(draft.numbers).filter(([name]) => applies(named(book.settings, name))));
  startMatch({ fixture: { names, rules, level, options: [...options], numbers }, start: `kick_off:${first}` });
});
