"""From drawn pictures to calls, on tables and with shots that the sample footage does not have."""

import pytest

from referee.calibration.setup import calibrate
from referee.rules import Reason
from referee.table.geometry import Point, Side
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import Studio, review, turned

CHALK = Studio(waver_mm=4.0)


@pytest.fixture(scope="module")
def chalk_table():
    return calibrate([CHALK.photo()], CHALK.measures)


def played_to(studio, x, y):
    """Home play the ball 94 mm straight towards the far touchline, to stop at (x, y)."""
    script = studio.script(ball=(x, y - 94), h1=(x, y - 146), a1=(0, -100)).flick("h1", (x, y - 86)).rest()
    assert script.now["ball"].at == pytest.approx((x, y), abs=0.7)
    return script


@pytest.mark.parametrize(
    ("bulge", "clear_mm", "said"), [(min, 1.8, ["throw_in away"]), (max, -1.8, [])], ids=["out", "in"]
)
def test_a_chalk_line_is_judged_where_it_was_drawn(chalk_table, bulge, clear_mm, said):
    line = CHALK.pitch.touchlines[Side.PLUS]
    x = bulge(range(-500, 500, 10), key=lambda x: line.middle_at(Point(x, 0)))
    y = line.far_edge(Point(x, 0), Side.PLUS).value + 11 + clear_mm
    assert (y > 411) != (clear_mm > 0), "a ruled line would give the other call"
    assert review(CHALK.film(played_to(CHALK, x, y), fps=30), chalk_table).said == said


@pytest.mark.parametrize("quarters", [1, 2], ids=["90 degrees", "180 degrees"])
def test_a_turned_picture_gives_the_same_call(quarters):
    table = calibrate([turned(STUDIO.photo(), quarters)], STUDIO.measures)
    red, blue = sorted(table.kits, key=lambda team: table.kits[team].colour_name != "red")
    frames = (turned(frame, quarters) for frame in STUDIO.film(played_to(STUDIO, 200, 416), fps=30))
    seen = review(frames, table, f"play:{red}")
    assert (table.kits[blue].colour_name, seen.said) == ("blue", [f"throw_in {blue}"])
    assert seen.calls[0].margin_mm == pytest.approx(5, abs=1.2)


def chip(ball, landing, peak_mm, **others):
    """A figure runs into the ball from the left, and gets under it."""
    x, y = ball
    script = STUDIO.script(ball=ball, h1=(x - 70, y), **others).flick("h1", to=(x + 40, y))
    return script.until_ball_passes(x + 0.01).kick(landing, peak_mm)


def test_a_chip_over_a_defender_keeps_possession():
    script = chip((100, 150), (290, 150), 70, a1=(195, 150)).rest()
    seen = review(STUDIO.film(script), STUDIO.table)
    assert (seen.story(script), seen.said) == (["struck h1", "h1>ball", "settled"], [])
    assert max(seen.errors_mm(script).values()) < 1


def test_a_chip_down_the_wing_is_not_out_for_appearing_so():
    script = chip((-200, 385), (0, 385), 90, a1=(0, 0)).rest()
    seen = review(STUDIO.film(script), STUDIO.table)
    assert (seen.story(script), seen.said) == (["struck h1", "h1>ball", "settled"], [])


def test_a_chip_over_the_bar_is_a_goal_kick():
    script = chip((400, 20), (760, 20), 105, a1=(0, 0)).until_ball_passes(750).stop("ball").rest(1.0)
    seen = review(STUDIO.film(script), STUDIO.table)
    # A question names what is in doubt.
    assert (seen.said, seen.calls[0].reason) in (
        (["goal_kick away"], Reason.OVER_THE_BAR),
        (["goal_kick away?"], Reason.IN_THE_NET),
    )


def test_a_chip_that_dips_under_the_bar_is_a_goal():
    script = chip((400, 20), (625, 20), 70, a1=(0, 0)).until_ball_passes(645).stop("ball").rest()
    assert review(STUDIO.film(script), STUDIO.table).said == ["goal home"]
