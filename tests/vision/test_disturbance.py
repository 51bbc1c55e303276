"""Clutter and mishaps must bring a right call or "cannot see", and never a phantom."""

from dataclasses import replace

import numpy as np
import pytest

from referee.rules import Reason
from referee.table.pieces import BALL
from referee.table.sighting import Motion
from referee.vision.tracking.lifecycle import OPENING_S
from tests.staging import props
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import LINE_UP, RUGBY_STUDIO, dimmed, noisy, review

PLACES = {"ball": (100, 340), "h1": (100, 295), "h2": (-150, 100), "a1": (250, 200), "a2": (-50, -100)}
OUT = ["struck h1", "h1>ball", "over touchline", "settled"]


def into_touch(after_s=0.0):
    """Home put the ball out, 0.4 s later than `after_s`."""
    return STUDIO.script(**PLACES).wait(after_s).flick("h1", to=(100, 356)).rest()


def between(start_t, end_t, *things):
    return lambda t: things if start_t < t < end_t else ()


def test_a_fallen_figure_is_no_new_piece_and_is_itself_again_when_stood_up():
    script = STUDIO.script(ball=(0, 0), h1=(-150, 100), a2=(-50, -100)).wait(2.2)

    def figure(t):
        if 0.3 < t < 1.5:
            return [props.fallen_figure((254, 203), props.BLUES)]
        return [props.figure(250 + 200j, props.BLUES)] + [props.palm((255, 210))] * (1.5 <= t < 1.8)

    seen = review(STUDIO.film(script, figure, fps=30), STUDIO.table)
    assert (len(seen.everyone), seen.said) == (4, [])
    assert seen.last_seen((250, 200)).motion is Motion.STILL
    assert seen.last_seen((250, 200)).position.at == pytest.approx((250, 200), abs=1)


def test_a_keeper_worked_on_its_rod_makes_no_flick():
    script = STUDIO.script(ball=(400, 0), h1=(360, 0), ak=(588, 0))
    script.carry("ak", (585, 45), 0.25).carry("ak", (575, -45), 0.3).carry("ak", (588, 10), 0.2).rest()
    seen = review(STUDIO.film(script), STUDIO.table)
    assert (len(seen.everyone), seen.story(script), seen.said) == (3, [], [])
    assert seen.errors_mm(script)["ak"] < 1.5


SPARES = (
    props.figure(-200 - 455j, props.REDS),
    props.figure(-170 - 458j, props.REDS),
    props.figure(300 + 455j, props.BLUES),
)


@pytest.mark.parametrize("from_t", [0.0, 0.2], ids=["from the start", "put down later"])
def test_spare_figures_at_the_edge_are_not_in_play(from_t):
    both_sides = LINE_UP | PLACES
    script = STUDIO.script(**both_sides).wait(0.6).flick("h1", to=(100, 356)).rest()
    seen = review(STUDIO.film(script, between(from_t, 99, *SPARES), fps=30), STUDIO.table)
    assert seen.said == ["throw_in away"]
    assert len(seen.everyone) == len(both_sides)


def test_a_figure_beyond_the_line_is_followed_when_its_side_is_short():
    script = STUDIO.script(**PLACES, h3=(-200, -455)).wait(0.3)
    assert review(STUDIO.film(script, fps=30), STUDIO.table).errors_mm(script)["h3"] < 1


@pytest.mark.parametrize("spare", [-300 - 455j, 190 + 450j, 660 + 250j], ids=["far", "near", "behind a goal"])
def test_a_spare_ball_at_the_edge_is_not_taken_for_the_ball(spare):
    script = into_touch()
    seen = review(STUDIO.film(script, between(0, 99, props.ball(spare)), fps=30), STUDIO.table)
    assert seen.opening[BALL].position.at == pytest.approx(PLACES["ball"], abs=1)
    assert seen.said == ["throw_in away"]
    assert seen.errors_mm(script)["ball"] < 1


def test_a_spare_ball_put_down_while_a_hand_hides_the_ball_is_not_the_ball():
    script = STUDIO.script(**PLACES).wait(1.6)
    hand, spare = between(0.2, 1.5, props.palm((100, 340))), between(0.4, 99, props.ball(190 + 450j))
    seen = review(STUDIO.film(script, lambda t: hand(t) + spare(t), fps=30), STUDIO.table)
    assert (seen.story(script), seen.said) == ([], [])
    assert seen.errors_mm(script)["ball"] < 1


@pytest.mark.parametrize("from_t", [0.0, 0.2], ids=["from the start", "put down later"])
@pytest.mark.parametrize(
    "tool",
    [props.scrummer((180, 110)), props.wedge((122, 50)), props.kicker((62, 50), props.REDS)],
    ids=["scrummer", "wedge", "kicker"],
)
def test_rugby_tools_are_not_pieces(tool, from_t):
    script = RUGBY_STUDIO.script(ball=(100, 50), h1=(130, 112), h2=(60, 0), a1=(230, 108)).wait(1.2)
    seen = review(RUGBY_STUDIO.film(script, between(from_t, 1.2, tool), fps=25), RUGBY_STUDIO.table)
    assert (len(seen.everyone), seen.story(script), seen.said) == (4, [], [])
    assert max(seen.errors_mm(script).values()) < 1


def test_a_head_over_another_part_of_the_table_changes_nothing():
    script = into_touch()
    seen = review(STUDIO.film(script, between(0.2, 1.2, props.head((-100, -170), 380)), 30), STUDIO.table)
    assert (seen.story(script), seen.said) == (OUT, ["throw_in away"])


def test_a_head_that_fills_the_picture_is_owned_up_to_and_play_then_goes_on():
    script = into_touch(after_s=1.8)
    seen = review(STUDIO.film(script, between(0.2, 1.1, props.head((30, -90), 1080)), 30), STUDIO.table)
    assert seen.said == ["cannot_see", "can_see", "throw_in away"]
    assert seen.calls[0].reason is Reason.COVERED


def test_a_flick_wholly_under_a_head_brings_no_confident_wrong_call():
    script = into_touch().wait(1.6)
    seen = review(STUDIO.film(script, between(0.2, 1.4, props.head((80, 200), 380)), 30), STUDIO.table)
    assert set(seen.said) <= {"throw_in away", "throw_in away?", "throw_in home?", "cannot_see", "can_see"}
    assert seen.said, "the ball went out unseen, and nothing was said"
    assert max(seen.errors_mm(script).values()) < 1


def test_the_lamp_going_off_is_owned_up_to_and_play_then_goes_on():
    script = into_touch(after_s=1.8)
    frames = (dimmed(frame, 0.03) if 0.2 < frame.t < 1.1 else frame for frame in STUDIO.film(script, fps=30))
    seen = review(noisy(frames, 2), STUDIO.table)
    assert seen.said == ["cannot_see", "can_see", "throw_in away"]
    assert seen.calls[0].reason is Reason.DARK


def test_what_moved_in_the_dark_is_found_again_and_not_called():
    script = STUDIO.script(**PLACES).flick("h2", to=(-20, 160)).rest(1.8)
    frames = (dimmed(f, 0.03) if OPENING_S < f.t < 1.1 else f for f in STUDIO.film(script, fps=30))
    seen = review(frames, STUDIO.table)
    assert seen.said == ["cannot_see", "can_see"]
    assert max(seen.errors_mm(script).values()) < 1


def test_one_lamp_of_two_going_off_in_mid_flick_changes_nothing():
    script = into_touch()
    seen = review((dimmed(f, 0.6) if f.t > 0.55 else f for f in STUDIO.film(script)), STUDIO.table)
    assert (seen.story(script), seen.said) == (OUT, ["throw_in away"])


@pytest.mark.parametrize("jolt_t", [1.5, 1.54])
def test_a_jolt_to_a_camera_that_had_long_been_steady_moves_nothing(jolt_t):
    def jolted(frame):
        y, u, v = (np.roll(plane, px, 1) for plane, px in ((frame.y, 4), (frame.u, 2), (frame.v, 2)))
        return replace(frame, y=y, u=u, v=v)

    script = STUDIO.script(**PLACES, h3=(-300, -200), a3=(300, -200)).wait(1.3)
    film = (jolted(frame) if frame.t > jolt_t else frame for frame in STUDIO.film(script))
    later = [each for each in review(film, STUDIO.table).sightings if each.t > 1.4]
    assert later[-1].t > 1.6
    assert {seen.motion for each in later for seen in each.pieces.values()} == {Motion.STILL}


def test_frames_dropped_across_the_touch_change_nothing():
    script = into_touch()
    seen = review((frame for frame in STUDIO.film(script) if not 0.42 < frame.t < 0.54), STUDIO.table)
    assert (seen.story(script), seen.said) == (OUT, ["throw_in away"])


def test_a_long_gap_in_the_frames_is_owned_up_to_and_play_then_goes_on():
    script = into_touch(after_s=1.6)
    seen = review((frame for frame in STUDIO.film(script, fps=30) if not 0.2 < frame.t < 1), STUDIO.table)
    assert seen.said == ["cannot_see", "can_see", "throw_in away"]
    assert seen.calls[0].reason is Reason.FRAMES_LOST


def test_sensor_noise_moves_nothing_and_hides_nothing():
    script = into_touch(after_s=0.6)
    seen = review(noisy(STUDIO.film(script), 5), STUDIO.table)
    idle = [sighting for sighting in seen.sightings if sighting.t < 0.7]
    assert {each.motion for sighting in idle for each in sighting.pieces.values()} == {Motion.STILL}
    assert (seen.story(script), seen.said) == (OUT, ["throw_in away"])
    assert max(seen.errors_mm(script).values()) < 1
