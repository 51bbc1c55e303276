// The live page: chooses the screen, and hands it each board.

import { request, unlessRefusal } from "../shared/api.js";
import { all } from "../shared/dom.js";
import { offerPairing, pairByLink } from "../widgets/pairing.js";
import { closeSheet } from "../widgets/sheet.js";
import { follow, keepAwake } from "./connection.js";
import { state } from "./inputs.js";
import { showMatch } from "./match.js";
import { STEPS, showSetUp } from "./setup.js";
import { showWarnings } from "./warnings.js";
import { showWays } from "./ways.js";

function showScreen(id) {
  for (const screen of all("main")) screen.hidden = screen.id !== id;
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
  showWays(board);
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

/** The board is the same for every phone, so it cannot say whose this is. */
function askIfOwner() {
  request("jobs").then(({ is_owner }) => {
    state.isOwner = is_owner;
    show();
  }, unlessRefusal);
}

// A television comes here only to be paired.
const onConnect = location.search === "?tv" ? () => location.replace("/tv") : askIfOwner;
const connect = follow("board", onBoard, onUnpaired, onConnect);

addEventListener("hashchange", () => {
  closeSheet();
  if (location.hash.startsWith("#key=")) pairByLink().then(connect);
  else show();
});
addEventListener("resize", show);
offerPairing("Only people at the table can see the camera or change the match.", connect);
keepAwake();
pairByLink().then(connect);
