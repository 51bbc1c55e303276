"""The true flicks and rulings of a clip beside the referee's calls, in order of time."""

from benchmarks.matchsim.log import Entry, Log


def _call(call: Entry) -> str:
    more = [
        f"{key} {call[key]}"
        for key in (
            "rule",
            "why",
            "reason",
            "gap_mm",
            "margin_mm",
            "optional",
            "deflection_mm",
            "at",
            "known",
            "decided_t",
        )
        if key in call
    ]
    return (
        f"{call['call']} for {call['team']}{'' if call.get('sure', True) else ' (asked)'}: {', '.join(more)}"
    )


def timeline(truth: Log, calls: list[Entry]) -> str:
    rows = [
        (
            f["t"],
            f"{f['team']} {f['kind']} by {f['figure']}: gap {f['gap_mm']:.0f}, "
            f"figure ran {f['figure_moved_mm']:.0f}, ball ran {f['ball_moved_mm']:.0f} mm; "
            f"hidden {f['figure_hidden']:.0%} and {f['ball_hidden']:.0%}"
            f"{'; a figure fell' * bool(f['fallen'])}",
        )
        for f in truth["flicks"]
    ]
    rows += [(c["t"], f"{c['team']} carries {c['piece']} until {c['end']:.1f}") for c in truth["carries"]]
    rows += [(s["t"], f'{s["team"]} says "{s["input"]}"') for s in truth.get("spoken", [])]
    rows += [(c["t"] + 0.001, f"    TRUE {_call(c)}") for c in truth["calls"]]
    rows += [(c["t"] + 0.002, f"        REFEREE {_call(c)}") for c in calls]
    return "\n".join(f"{t:6.2f} {text}" for t, text in sorted(rows))
