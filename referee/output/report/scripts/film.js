// The match's films, shown through one video element and addressed by match time.

const screen = byId("film");

const missing = new Set();
let loaded = null;

const filmAt = (t) => match.films.find((film) => !missing.has(film) && film.from_t <= t && t < film.to_t);

const filmsLeft = () => match.films.length - missing.size;

const isFilmMissing = () => missing.size > 0;

const filmTime = () => (screen.ended ? loaded.to_t : loaded.from_t + screen.currentTime);

function cueFilm(film, t) {
  if (film !== loaded) screen.src = film.file;
  loaded = film;
  screen.currentTime = t - film.from_t;
}

function runFilm(running, speed) {
  screen.defaultPlaybackRate = screen.playbackRate = speed;
  if (running) start(screen);
  else screen.pause();
}

function fillScreen() {
  // An iPhone has only the second.
  (screen.requestFullscreen ?? screen.webkitEnterFullscreen).call(screen);
}

screen.addEventListener("error", () => missing.add(loaded));
