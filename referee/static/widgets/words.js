// Wording for names, lengths, sizes and counts.

export const TEAMS = ["home", "away"];

export const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

const NAMES = {
  fistf: "Tournament (FISTF)",
  "nrl-points": "NRL points",
  "no-knock-ons": "No knock-ons",
  "put-in-advantage": "Put-in advantage",
  "stop-in-goal": "Stop in in-goal",
  half_minutes: "Minutes a half",
  figures: "Figures a side",
  ready: "Ready",
  onside: "Onside flick",
  taker: "Taker named",
  handing_off: "Hand off",
};

/** A name from the rule book, such as "drop_kick", as a label. */
export const titled = (name) => NAMES[name] ?? capitalised(name.replace(/_mm$/, " (mm)").replace(/[-_]/g, " "));

export const lasting = (seconds) => (seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`);

export const millimetres = (length) => `${Math.max(length, 0).toFixed(length < 100 ? 1 : 0)} mm`;

export const sized = (bytes) => (bytes < 1e9 ? `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB` : `${(bytes / 1e9).toFixed(1)} GB`);

export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
