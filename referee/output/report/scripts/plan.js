// The pieces on the plan, between their keyframes.

const pieces = byId("pieces");
const tracks = match.tracks.map(({ shape, ms, x, y, turn }) => ({
  shape,
  ms: runningTotals(ms),
  series: [x, y, turn].map((differences) => differences && runningTotals(differences)),
  drawn: null,
}));

function addPiece(shape) {
  const piece = document.createElementNS(pieces.namespaceURI, "use");
  piece.setAttribute("href", `#plan-${shape}`);
  pieces[shape === "ball" ? "append" : "prepend"](piece);
  return piece;
}

function placeAt({ ms, series }, nowMs) {
  const before = countUpTo(ms, nowMs) - 1;
  const after = Math.min(before + 1, ms.length - 1);
  const share = (nowMs - ms[before]) / (ms[after] - ms[before] || 1);
  const [x, y, turn] = series.map((keys) => (keys ? keys[before] + share * (keys[after] - keys[before]) : 0));
  return `translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${turn.toFixed(0)})`;
}

function drawPlan(t) {
  const nowMs = Math.round(1000 * t);
  for (const track of tracks) {
    if (track.ms[0] <= nowMs && nowMs <= track.ms.at(-1)) {
      track.drawn ??= addPiece(track.shape);
      const place = placeAt(track, nowMs);
      if (track.drawn.getAttribute("transform") !== place) track.drawn.setAttribute("transform", place);
    } else {
      track.drawn?.remove();
      track.drawn = null;
    }
  }
}
