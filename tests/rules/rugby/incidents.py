"""Passages of rugby that many tests start from. Keywords go on to `rugby`."""

from referee.table.pieces import BALL
from tests.rules.notation import Match, rugby

PACKS = {f"{side}{n}": (x, 24 * (n - 2)) for side, x in (("h", -40), ("a", 40)) for n in (1, 2, 3)}
"""Two front rows round the centre spot."""
ROWS = {f"{side}{n}": (x, 380 - 50 * n) for side, x in (("h", -37), ("a", 37)) for n in (1, 2, 3)}
"""A line-out at halfway, with 54 mm between the rows."""


def gather(match: Match, figure: str, gap_mm: float, touch: str = "ball", seen: bool = True) -> Match:
    x, y = match.layout[BALL].at
    return match.flick(figure, touch, seen=seen, ball=(x + 20 + gap_mm, y), **{figure: (x, y)})


def passed(gain_mm: float = -30, **given) -> Match:
    return rugby(**given).say_passing().place(h9=(5, -26)).flick("h9", "ball", ball=(gain_mm, 120))


def running(**given) -> Match:
    return rugby(**given).flick("h9", "ball", ball=(60, 0), h9=(0, 0))


def given(restart: str, at=(0, 0), team: str = "home", **more) -> Match:
    """A restart that has been awarded, with the ball on its spot."""
    return rugby(**{"ball": at, **more}).say("award", team, award=restart, at=at).forget()


def scrum_set(**more) -> Match:
    return given("scrum", h9=(-150, 0), **more).place(**PACKS)


def put_in(match: Match, out_at: tuple[float, float]) -> Match:
    """The ball is first seen as it leaves the scrummer."""
    return match.move(ball=(out_at[0] / 3, out_at[1] / 3)).flick("ball", ball=out_at)


def line_out_set(**more) -> Match:
    return given("line_out", (0, 400), **more).place(**ROWS)


def throw(match: Match, *touches: str) -> Match:
    return match.move(ball=(0, 385)).flick("ball", *touches, ball=(0, 280))


def played_in(rules: str = "rugby-union", **more) -> Match:
    return rugby(rules=rules, ball=(450, 100), h9=(420, 100), **more).flick("h9", "ball", ball=(530, 100))


def scored(rules: str = "rugby-union", **more) -> Match:
    return played_in(rules, **more).flick("h9", "ball", h9=(520, 100), ball=(560, 100))


def drop_kick(from_x: float = 250, **more) -> Match:
    match = rugby(ball=(from_x, 0), h9=(from_x - 30, 0), **more)
    return match.say("drop_kick", "home").strike("h9").touch("ball")
