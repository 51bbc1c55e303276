// Times, as the players read them.
// The report takes this file in whole, so it may import nothing.

/** Seconds as minutes and seconds, such as 7:05, or 7:05.25 with two decimals. It rounds down, as a clock does. */
export function clockTime(t, decimals = 0) {
  const units = 10 ** decimals;
  const seconds = Math.floor(Math.max(t, 0) * units + 1e-6) / units;
  const rest = (seconds % 60).toFixed(decimals);
  return `${Math.floor(seconds / 60)}:${seconds % 60 < 10 ? "0" : ""}${rest}`;
}
