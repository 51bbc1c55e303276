// Finding and changing what is on the page. Strings only ever become text, never markup.

export const byId = (id) => document.getElementById(id);

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export const copyOf = (template) => byId(template).content.firstElementChild.cloneNode(true);

/** Leaves the same words alone, so that a screen reader does not say them again. */
export function write(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

/** Unlike the property `hidden`, this works on SVG too. */
export const showIf = (element, shown) => element.toggleAttribute("hidden", !shown);

/** One listener serves every call, however many there are. */
export function onClick(selector, act) {
  document.addEventListener("click", (event) => {
    const target = event.target.closest(selector);
    if (target) act(target, event);
  });
}

export function showPlaying(button, playing, what) {
  button.setAttribute("aria-label", `${playing ? "Pause" : "Play"} ${what}`);
  button.querySelector("use").setAttribute("href", playing ? "#icon-pause" : "#icon-play");
}

/** A pause that comes before the first frame is no fault, and a missing file is told by an `error` event. */
export const start = (video) => video.play().catch(() => {});
