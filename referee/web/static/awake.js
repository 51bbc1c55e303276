// Keeping the screen on. Browsers allow it only over HTTPS, or on the referee's own computer.

export const canKeepAwake = "wakeLock" in navigator;

export function keepAwake() {
  if (!canKeepAwake) return;
  let held = false;
  async function ask() {
    if (held || document.hidden) return;
    held = true;
    try {
      (await navigator.wakeLock.request("screen")).onrelease = () => (held = false);
    } catch {
      held = false; // Refused on a low battery, and by some browsers until the first tap.
    }
  }
  document.addEventListener("visibilitychange", ask);
  document.addEventListener("click", ask);
  ask();
}
