// The television's page: a scoreboard that only listens.

import { byId } from "../shared/dom.js";
import { writeToFit } from "../widgets/elements.js";
import { follow, keepAwake } from "./connection.js";
import { projector } from "./projector.js";
import { scoreboard } from "./scoreboard.js";

const showScore = scoreboard(byId("scoreboard"));
const screen = projector(byId("replay-screen"), { onUnpaired: () => (byId("unpaired").hidden = false) });

const connect = follow("scoreboard", ({ match }) => {
  byId("scoreboard").hidden = !match;
  if (match) showScore(match);
  const replay = match?.replay ?? null;
  document.body.classList.toggle("replaying", Boolean(replay));
  byId("replay-screen").hidden = !replay;
  if (!replay) byId("unpaired").hidden = true;
  screen.show(replay);
  const words = replay ? (replay.words ?? "The last few seconds") : match?.call;
  writeToFit(byId("call-words"), match ? (words ?? "") : "Waiting for the next match");
});
connect();
keepAwake();
