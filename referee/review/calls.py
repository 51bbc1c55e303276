"""`calls.jsonl`: one call a line."""

import json
import math
from collections.abc import Iterable

from referee.match.ports import Decision
from referee.match.transcript import Worded


def call_lines(calls: Iterable[Worded]) -> bytes:
    return "".join(call_line(*call) for call in calls).encode()


def call_line(decision: Decision, words: str) -> str:
    call = decision.call
    fields = {
        "number": decision.number,
        "t": round(float(call.t), 3),
        "decided_t": round(float(decision.decided_t), 3),
        "call": call.kind,
        "team": call.team,
        "sure": bool(call.sure),
        "rule": call.rule,
        "reason": call.reason,
        "direct": None if call.direct is None else bool(call.direct),
        "at": None if call.at is None else [rounded_mm(call.at.x), rounded_mm(call.at.y)],
        "margin_mm": rounded_mm(call.margin_mm),
        "gap_mm": rounded_mm(call.gap_mm),
        "points": call.points,
        "withdraws": list(decision.withdraws) or None,
        "silent": decision.silent or None,
        "words": words,
    }
    return json.dumps({name: value for name, value in fields.items() if value is not None}) + "\n"


def rounded_mm(length_mm: float | None) -> float | None:
    """JSON has no infinity, which is the margin of a call that nothing could have changed."""
    return round(float(length_mm), 2) + 0.0 if length_mm is not None and math.isfinite(length_mm) else None
