// Building the page. Strings only ever become text nodes, so nothing from the server can become markup.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Children may be nested in lists. Those that are null, false or empty are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

export const field = (label, attributes) =>
  html("label", { class: "field" }, html("span", {}, label), html("input", attributes));

export const choice = (label, about, attributes) =>
  html(
    "label",
    { class: "choice" },
    html("input", { type: "radio", ...attributes }),
    html("span", {}, label, about && html("small", {}, about)),
  );

export const group = (legend, ...children) =>
  html("fieldset", { class: "stack" }, html("legend", {}, legend), children);

/** Leaves the same words alone, so that a screen reader does not say them again. */
export function write(element, words) {
  if (element.textContent !== String(words)) element.textContent = words;
}

/** For a box of fixed height: longer words are set smaller. */
export function writeToFit(element, words, long, longest) {
  write(element, words);
  element.classList.toggle("long", words.length > long);
  element.classList.toggle("longest", words.length > longest);
}

const lastFacts = new WeakMap();

/** Whether `facts` differ from those last given for `owner`. Boards come often, and rebuilding loses taps. */
export function changed(owner, facts) {
  const key = JSON.stringify(facts);
  if (lastFacts.get(owner) === key) return false;
  lastFacts.set(owner, key);
  return true;
}
