// The latest board, for taps that act on what is showing.

export const state = { board: null };
