// The television's scoreboard, which only listens.

import { keepAwake } from "./awake.js";
import { byId, write } from "./dom.js";
import { follow } from "./link.js";
import { scoreboard } from "./scoreboard.js";

const showScore = scoreboard(byId("scoreboard"));

const connect = follow("scoreboard", ({ match }) => {
  byId("scoreboard").hidden = !match;
  if (match) showScore(match);
  write(byId("call-words"), match ? (match.call ?? "") : "Waiting for the next match");
});
connect();
keepAwake();
