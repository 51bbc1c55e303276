"""Times, lengths and small turns of phrase, as they are shown to players."""

from referee.rules.wording import capitalised

_TITLES = {
    "fistf": "Tournament football (FISTF)",
    "nrl-points": "NRL points",
    "no-knock-ons": "No knock-ons",
    "put-in-advantage": "Put-in advantage",
    "stop-in-goal": "Stop in in-goal",
    "half_minutes": "Minutes a half",
    "figures": "Figures a side",
    "kick_off": "Kick-off",
    "throw_in": "Throw-in",
    "line_out": "Line-out",
    "drop_out": "Drop-out",
    "shoot_out": "Shoot-out shot",
    "shoot_out_goal": "Shoot-out goal",
    "shoot_out_miss": "Shoot-out miss",
    "back": "Pieces put back",
}


def titled(name: str) -> str:
    """A name from the rules, such as "drop_goal", as a label."""
    return _TITLES.get(name) or capitalised(name.replace("_mm", " (mm)").replace("-", " ").replace("_", " "))


def minutes(t: float) -> str:
    """Minutes and whole seconds, as a video player shows them."""
    return "{}:{:02}".format(*divmod(int(max(t, 0.0)), 60))


def clock(t: float) -> str:
    """Minutes and seconds to a tenth, such as 12:03.5."""
    minutes, tenths = divmod(round(max(t, 0.0) * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def duration(length_s: float) -> str:
    if length_s < 10:
        return f"{length_s:.1f} s"
    whole_minutes, seconds = divmod(round(length_s), 60)
    return " ".join(f"{count} {unit}" for count, unit in ((whole_minutes, "min"), (seconds, "s")) if count)


def millimetres(length_mm: float) -> str:
    return f"{max(length_mm, 0.0):.{1 if length_mm < 100 else 0}f} mm"


def plural(thing: str) -> str:
    return f"{thing[:-1]}ies" if thing.endswith("ry") else f"{thing}s"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing if count == 1 else plural(thing)}"
