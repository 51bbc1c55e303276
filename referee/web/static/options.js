// A rule set's options, each saying why it cannot be had when it cannot.

import { choice, html, write } from "./dom.js";
import { titled } from "./words.js";

const quoted = (names) => names.map((name) => `“${titled(name)}”`).join(" or ");

function obstacle(option, chosen, offered) {
  const rivals = option.excludes.filter((name) => chosen.has(name));
  if (rivals.length) return `Not with ${quoted(rivals)}.`;
  const needs = option.needs.filter((name) => offered.has(name));
  return needs.length && !needs.some((name) => chosen.has(name)) ? `Needs ${quoted(needs)}.` : "";
}

/** Keeps the set `chosen` to what can be played together, and calls `onChange` whenever it has done so. */
export function optionList(options, chosen, onChange) {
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
