// The television's page: a scoreboard that only listens.

import { byId, write } from "../shared/dom.js";
import { follow, keepAwake } from "./connection.js";
import { scoreboard } from "./scoreboard.js";

const showScore = scoreboard(byId("scoreboard"));

const connect = follow("scoreboard", ({ match }) => {
  byId("scoreboard").hidden = !match;
  if (match) showScore(match);
  write(byId("call-words"), match ? (match.call ?? "") : "Waiting for the next match");
});
connect();
keepAwake();
