"""Close play with an oval ball: passers who are set under a hand, and figures that rock or tumble."""

import math
from dataclasses import replace

import pytest

from referee.events import Placed, Settled, Struck
from referee.events.causes import CauseKind, Causes
from referee.events.kinematics import timing
from referee.events.moves import Move, Path, PathPoint
from referee.events.parameters import Parameters
from referee.events.trajectories import Trajectories
from referee.table.geometry import Point
from referee.table.markings import Game
from referee.table.pieces import BALL, Position
from referee.table.sighting import Motion, Seen
from tests.events.sightings import Cover, follow
from tests.scenery import plain_table
from tests.staging.script import BASE, RUGBY_BALL, Script, piece
from tests.staging.telling import only, story

TABLE, H9 = plain_table(Game.RUGBY), piece("h9")
PASS = ["placed h9", "struck h9", "h9>ball", "settled"]


def altered(sightings, known, alter):
    """The sightings, with what `alter` makes of each time and report of one piece."""
    return [replace(s, pieces={**s.pieces, known: alter(s.t, s.pieces[known])}) for s in sightings]


def shifted(seen, x, y, **changes):
    at = Point(seen.position.at.x + x, seen.position.at.y + y)
    return replace(seen.position, at=at, **changes)


def passed(stood, to):
    """h9 is carried to the ball's side, and flicked. Gives the time of the flick too."""
    script = Script({"h9": stood, "ball": (0, 0)}, RUGBY_BALL).carry("h9", (0, -27)).wait(0.8)
    return script.t, script.flick("h9", to=to).rest()


def bare_from(sightings, bare_t):
    return altered(sightings, H9, lambda t, s: replace(s, vacated=s.motion is Motion.HIDDEN and t > bare_t))


@pytest.mark.parametrize("to", [(0, 20), (0, -13)], ids=["firm", "soft"])
def test_a_passer_who_left_his_place_too_soon_to_have_slid_the_short_way_was_set_down(eye, to):
    flick_t, script = passed((-14, -24), to)
    sightings = eye.over(TABLE).sightings(script, hidden={"h9": (0.3, flick_t + 0.07)})
    assert story(follow(bare_from(sightings, flick_t - 0.3), TABLE)) == PASS


def test_so_was_one_from_whom_the_ball_could_not_have_gone_that_way(eye):
    flick_t, script = passed((-10, 45), (0, 0))
    events = eye.over(TABLE).events(script, hidden={"h9": (0.3, flick_t + 0.15)})
    assert story(events) == PASS
    assert math.dist(only(Placed, events).after[H9].at, (0, -27)) < 8


def test_a_hidden_pass_is_dated_by_the_speed_at_which_the_ball_comes_out(eye):
    flick_t, script = passed((-45, -45), (0, 60))
    hidden = {"h9": (0.3, flick_t + 0.5), "ball": (0.3, flick_t + 0.15)}
    events = follow(bare_from(eye.over(TABLE).sightings(script, hidden=hidden), 0.8), TABLE)
    assert story(events) == PASS
    assert only(Struck, events).t == pytest.approx(flick_t, abs=0.15)


def rocking(sightings, from_t, until_t):
    def rock(t, seen):
        if from_t < t < until_t and seen.motion is Motion.STILL:
            return Seen(shifted(seen, 1.5 * math.sin(40 * t), 0), Motion.MOVING, t)
        if t >= until_t and seen.motion is Motion.STILL:
            return replace(seen, since_t=max(seen.since_t, until_t))
        return seen

    return altered(sightings, H9, rock)


def test_a_miss_is_over_when_the_figure_arrives_though_he_is_still_rocking_at_the_next_flick(eye):
    script = Script({"h9": (-150, 35), "a4": (40, 0), "ball": (0, 0)}, RUGBY_BALL)
    script.flick("h9", to=(0, 35)).rest(0.8).flick("a4", to=(10, 0)).rest(1)
    events = follow(rocking(eye.over(TABLE).sightings(script), 0.6, 2.2), TABLE)
    assert story(events) == ["struck h9", "settled", "struck a4", "a4>ball", "settled"]
    assert math.dist(next(each for each in events if isinstance(each, Settled)).after[BALL].at, (0, 0)) < 1


def test_a_figure_that_is_still_rocking_as_a_hand_covers_him_was_seen_to_finish(eye):
    script = Script({"h9": (-60, 0), "ball": (0, 0)}, RUGBY_BALL).flick("h9", to=(-10, 0)).rest(3)
    sightings = rocking(eye.over(TABLE).sightings(script, hidden={"h9": (1.2, 99)}), 0.5, 99)
    assert story(follow(sightings, TABLE)) == ["struck h9", "h9>ball", "settled"]


def test_a_figure_that_tumbles_along_makes_one_move(eye):
    script = Script({"h9": (-60, 0), "ball": (0, 200)}, RUGBY_BALL).flick("h9", to=(150, 0)).rest(1)

    def tumble(t, seen):
        return replace(seen, position=shifted(seen, 0, 0, sigma_mm=6), motion=Motion.FALLEN)

    sightings = altered(eye.over(TABLE).sightings(script), H9, lambda t, s: tumble(t, s) if t > 0.5 else s)
    events = follow(sightings, TABLE)
    assert story(events) == ["struck h9", "settled"]
    assert only(Settled, events).after[H9].at.x == pytest.approx(150, abs=5)


def test_a_faint_ball_at_the_edge_of_the_hand_that_covers_the_real_one_is_a_knuckle(eye):
    script = Script({"h9": (-200, 0), "ball": (0, 0)}, RUGBY_BALL).wait(2.5)
    sightings = list(eye.over(TABLE).sightings(script, cover=Cover(0.3, 2.6, (-50, 50))))
    knuckle = Seen(shifted(sightings[0].pieces[BALL], 60, 0, sigma_mm=2.3), Motion.STILL, 0.8)
    gone = replace(knuckle, motion=Motion.HIDDEN, since_t=1.5)
    sightings = altered(
        sightings, BALL, lambda t, s: knuckle if 1 < t < 1.5 else gone if 1.5 <= t < 2.6 else s
    )
    assert story(follow(sightings, TABLE)) == []


def test_a_ball_that_rises_but_goes_only_a_length_or_two_was_not_lofted(eye):
    script = Script({"h9": (340, 0), "ball": (400, 0)}, RUGBY_BALL).flick("h9", to=(385, 0))
    while not script.contacts:
        script.wait(0.001)
    script.kick((430, 0), 80).rest()
    assert not only(Settled, eye.over(TABLE).events(script)).flew


def test_a_toss_is_not_dated_by_its_distance_from_where_the_ball_was_lost_long_before():
    lost_at = Position(Point(0, 450), RUGBY_BALL, 50)
    toss = Move(BALL, Path(lost_at, rested_t=1), left_t=15, guessed=True)
    toss.path.steps += [PathPoint(15 + n / 30, Position(Point(0, 280 - n), RUGBY_BALL, 1)) for n in range(3)]
    start = timing(toss, Trajectories(Parameters()), 450, Parameters()).start
    assert start.value == pytest.approx(15, abs=0.3)


def test_a_move_that_is_known_only_by_its_effect_on_the_ball_is_no_false_start():
    """A hidden figure nudged the ball, and was flicked again before he was seen."""
    history, stood = Trajectories(Parameters()), Position(Point(-27, 0), BASE, 0.3)
    nudge = Move(H9, Path(stood, rested_t=1), left_t=2, ended=True, lost=True)
    nudge.path.steps.append(PathPoint(2, Position(Point(-20, 0), BASE, 15), seen=False))
    again = Move(H9, Path(nudge.path.last.position, rested_t=2.2), left_t=2.5)
    again.path.steps.append(PathPoint(2.5, Position(Point(30, 0), BASE, 1)))

    def flicked(*moves):
        history.moves = list(moves)
        causes = Causes(history, TABLE.pitch, Parameters()).of(nudge)
        return next(each.log_weight for each in causes if each.kind is CauseKind.FLICKED)

    assert flicked(nudge, again) == flicked(nudge)
