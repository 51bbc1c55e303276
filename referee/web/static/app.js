// Chooses the screen, and hands it each board.

import { keepAwake } from "./awake.js";
import { byId } from "./dom.js";
import { offerPairing, pairByLink } from "./door.js";
import { follow } from "./link.js";
import { showMatch } from "./match.js";
import { STEPS, showSetUp } from "./setup.js";
import { closeSheet } from "./sheet.js";
import { state } from "./state.js";
import { showWarnings } from "./warnings.js";

function showScreen(id) {
  for (const screen of document.querySelectorAll("main")) screen.hidden = screen.id !== id;
}

function show() {
  const { board } = state;
  if (!board) return;
  let step = STEPS.find((name) => location.hash === `#${name}`);
  if (!step && !board.match) {
    step = board.table ? "teams" : "camera";
    history.replaceState(null, "", `#${step}`);
  }
  showScreen(step ? "setup" : "match");
  showWarnings(board);
  if (step) showSetUp(board, step);
  else showMatch(board);
}

function onBoard(board) {
  // A new match, whoever started it, brings every phone to it.
  if (state.board && board.match?.name !== state.board.match?.name) {
    closeSheet();
    history.replaceState(null, "", location.pathname);
  }
  state.board = board;
  show();
}

function onUnpaired() {
  state.board = null;
  closeSheet();
  showScreen("pairing");
}

const connect = follow("board", onBoard, onUnpaired);

addEventListener("hashchange", () => {
  closeSheet();
  if (location.hash.startsWith("#key=")) pairByLink().then(connect);
  else show();
});
offerPairing("Only people at the table can see the camera or change the match.", connect);
keepAwake();
pairByLink().then(connect);
