// The score bar, for laying over a stream. Like the television it only listens, and so needs no pairing.

import { follow } from "../live/connection.js";
import { scoreboard } from "../live/scoreboard.js";
import { byId, write } from "../shared/dom.js";

const showScore = scoreboard(byId("scoreboard"));

const connect = follow("scoreboard", ({ match }) => {
  byId("scoreboard").hidden = !match;
  byId("scoreboard").classList.toggle("shoot-out", match?.shots.length > 0);
  if (match) showScore(match);
  write(byId("call-words"), match ? (match.call ?? "") : "Waiting for the next match");
});
connect();
