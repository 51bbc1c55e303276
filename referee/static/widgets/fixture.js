// The fields for who plays, and by which rules and options.

import { all, write } from "../shared/dom.js";
import { choice, field, fill, group, html, swatch } from "./elements.js";
import { TEAMS, capitalised, titled } from "./words.js";

export const LONGEST_NAME = 24;
const UNSEEN_KITS = { home: "On the left", away: "On the right" };
const EITHER_GAME = { name: "", about: "Football or rugby union, by the pitch’s markings.", default: true, options: [] };

const named = (list, name) => list.find((each) => each.name === name);
const applies = (setting, draft) => !setting.needs || draft.options.has(setting.needs);

function teamFields(kits, draft) {
  const nameField = (team) =>
    field([kits && swatch(team, kits[team]), `${capitalised(team)} team`], {
      value: draft.names[team] ?? "",
      placeholder: kits ? capitalised(kits[team].colour) : UNSEEN_KITS[team],
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      oninput: ({ target }) => (draft.names[team] = target.value),
    });
  const kickOff = (team) =>
    choice(capitalised(team), null, { name: "first", checked: team === draft.first, onchange: () => (draft.first = team) });
  return [html("div", { class: "row" }, TEAMS.map(nameField)), group("Who kicks off?", html("div", { class: "row" }, TEAMS.map(kickOff)))];
}

const quoted = (names) => names.map((name) => `“${titled(name)}”`).join(" or ");

function obstacle(option, chosen, offered) {
  const rivals = option.excludes.filter((name) => chosen.has(name));
  if (rivals.length) return `Not with ${quoted(rivals)}.`;
  const needs = option.needs.filter((name) => offered.has(name));
  return needs.length && !needs.some((name) => chosen.has(name)) ? `Needs ${quoted(needs)}.` : "";
}

/** Keeps the set `chosen` to what can be played together, and calls `onChange` whenever it has done so. */
function optionList(options, chosen, onChange) {
  const offered = new Set(options.map(({ name }) => name));
  const rows = options.map((option) => {
    function onchange({ target }) {
      chosen[target.checked ? "add" : "delete"](option.name);
      reconcile();
    }
    const row = choice(titled(option.name), option.about, { type: "checkbox", onchange });
    const why = html("small", { class: "why" });
    row.lastChild.append(why);
    return { option, row, why };
  });

  function reconcile() {
    for (const name of chosen) if (!offered.has(name)) chosen.delete(name);
    // Turning one off may take away what another needs, and so on.
    const stranded = () => options.find((option) => chosen.has(option.name) && obstacle(option, chosen, offered));
    for (let option = stranded(); option; option = stranded()) chosen.delete(option.name);
    for (const { option, row, why } of rows) {
      write(why, obstacle(option, chosen, offered));
      Object.assign(row.firstChild, { checked: chosen.has(option.name), disabled: why.textContent !== "" });
    }
    onChange();
  }

  reconcile();
  return rows.map(({ row }) => row);
}

function numberField(setting, rules, draft) {
  function oninput({ target }) {
    const typed = target.value.trim();
    // Three digits after a comma are thousands, as in 1,200.
    const number = Number(typed.replace(/,(?=\d{3}$)/, "").replace(",", "."));
    const fits = number >= setting.least && number <= setting.most && (!setting.whole || Number.isInteger(number));
    const kind = setting.whole ? "a whole number" : "a number";
    target.setCustomValidity(fits || !typed ? "" : `Type ${kind} from ${setting.least} to ${setting.most}.`);
    if (typed) draft.numbers[setting.name] = number;
    else delete draft.numbers[setting.name];
  }
  return field(titled(setting.name), {
    // A number field drops a decimal comma, and makes 7,5 into 75.
    inputmode: "decimal",
    title: setting.about,
    placeholder: rules[setting.name] ?? "As usual",
    value: draft.numbers[setting.name],
    oninput,
  });
}

/** The numbers and options, which depend on the rule set. */
function particulars(book, draft) {
  const rules = named(book.rule_sets, draft.rules) ?? EITHER_GAME;
  const numbers = html("div", { class: "tiles" });
  const summary = html("summary");
  function onChange() {
    fill(numbers, book.settings.filter((setting) => applies(setting, draft)).map((setting) => numberField(setting, rules, draft)));
    write(summary, `Options: ${[...draft.options].map(titled).join(", ") || "none"}`);
  }
  const options = optionList(rules.options.map((name) => named(book.options, name)), draft.options, onChange);
  // The numbers come last, so that one appearing does not move the option that was just tapped.
  return [html("details", { hidden: rules === EITHER_GAME }, summary, html("div", { class: "stack" }, options)), numbers];
}

/** The attributes of a link to the table card for a fixture's rules. It opens beside the page, so that nothing typed is lost. */
export function cardLink(fixture) {
  const { rules, level, options, numbers } = fixture;
  const query = new URLSearchParams([["rules", rules], ["level", level], ...options.map((name) => ["with", name]), ...Object.entries(numbers)]);
  return { class: "button", href: `/api/card?${query}`, target: "_blank" };
}

/** Fills `box`, starting from `given`. A table that has not been seen has no kits, and may have no game. Returns what reads the fields. */
export function fixtureFields(box, book, { game, kits }, given) {
  const { fixture, start = "kick_off:home" } = given;
  const ruleSets = game ? book.rule_sets.filter((each) => each.game === game) : [EITHER_GAME, ...book.rule_sets];
  const draft = {
    names: { ...fixture.names },
    rules: (named(ruleSets, fixture.rules) ?? ruleSets.find((each) => each.default)).name,
    level: fixture.level,
    options: new Set(fixture.options),
    numbers: { ...fixture.numbers },
    first: start.split(":")[1],
  };
  const rest = html("div", { class: "stack" }, particulars(book, draft));
  const radios = (key, list, then = () => {}) =>
    list.map(({ name, about }) => {
      function onchange() {
        draft[key] = name;
        then();
      }
      return choice(titled(name || "usual"), about, { name: key, checked: name === draft[key], onchange });
    });
  function read() {
    const { names, rules, level, options, first } = draft;
    const numbers = Object.entries(draft.numbers).filter(([name]) => applies(named(book.settings, name), draft));
    return { fixture: { names, rules, level, options: [...options], numbers: Object.fromEntries(numbers) }, start: `kick_off:${first}` };
  }
  function checkNumbers(event) {
    if (!all("input", rest).every((input) => input.reportValidity())) event.preventDefault();
  }
  const card = html("a", { ...cardLink(read().fixture), onclick: checkNumbers }, "Table card to print");
  box.onchange = box.oninput = () => Object.assign(card, { href: cardLink(read().fixture).href, hidden: !draft.rules });
  card.hidden = !draft.rules;
  box.classList.add("fixture");
  fill(
    box,
    teamFields(kits, draft),
    group("Rules", radios("rules", ruleSets, () => fill(rest, particulars(book, draft)))),
    group("How much is called", radios("level", book.levels)),
    rest,
    card,
  );
  return read;
}
