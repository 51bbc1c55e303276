// The match, as the report holds it, and what the film and the clips both need to play it.

const match = JSON.parse(byId("data").textContent);

const rows = all("#list > li");

const timeOf = (row) => Number(row.dataset.t);

/** How many of `sorted` are no later than `t`. */
function countUpTo(sorted, t, time = (each) => each) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (time(sorted[middle]) <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Long series are stored as differences, which are short. */
function runningTotals(differences) {
  let total = 0;
  return differences.map((difference) => (total += difference));
}

function showPlaying(button, playing, what) {
  button.setAttribute("aria-label", `${playing ? "Pause" : "Play"} ${what}`);
  button.querySelector("use").setAttribute("href", playing ? "#icon-pause" : "#icon-play");
}

/** A pause that comes before the first frame is no fault, and a missing file is told by an `error` event. */
const start = (video) => video.play().catch(() => {});
