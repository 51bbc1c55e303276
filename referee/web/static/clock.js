// The match clock between boards, which give whole seconds and arrive unevenly.

const COAST_S = 3; // With no word for longer, the clock stops rather than guess.

export class Clock {
  #told = 0;
  #running = false;
  #zeroMs = 0;

  set({ played_s, running }, nowMs) {
    const ahead = (nowMs - this.#zeroMs) / 1000 - played_s;
    // A board is always a little late, so only a large lead is a reason to go back.
    if (!this.#running || ahead < 0 || ahead > COAST_S || played_s < this.#told) {
      this.#zeroMs = nowMs - played_s * 1000;
    }
    this.#told = played_s;
    this.#running = running;
  }

  seconds(nowMs) {
    if (!this.#running) return this.#told;
    return Math.max(this.#told, Math.min((nowMs - this.#zeroMs) / 1000, this.#told + COAST_S));
  }
}
