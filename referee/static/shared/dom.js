// Finding and changing what is on a page. Strings only ever become text, never markup.
// The report takes this file in whole, so it may import nothing.

export const byId = (id) => document.getElementById(id);

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Leaves the same words alone, so that a screen reader does not say them again. */
export function write(element, words) {
  if (element.textContent !== String(words)) element.textContent = words;
}

const flashTimers = new WeakMap();

/** Shows `words` for a time, and then empties the element. */
export function flash(element, words, shownMs) {
  element.textContent = words;
  clearTimeout(flashTimers.get(element));
  flashTimers.set(element, setTimeout(() => element.replaceChildren(), shownMs));
}

/** Unlike the property `hidden`, this works on SVG too. */
export const showIf = (element, shown) => element.toggleAttribute("hidden", !shown);

/** One listener serves every element that matches, however many there are. */
export function onClick(selector, act) {
  document.addEventListener("click", (event) => {
    const target = event.target.closest(selector);
    if (target) act(target, event);
  });
}
