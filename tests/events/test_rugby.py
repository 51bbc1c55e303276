"""Close play with an oval ball: passers who are set under a hand, and figures that rock or tumble."""

import math
from dataclasses import replace

import pytest

from referee.events import Doubt, Placed, Settled, Struck, Tick
from referee.events.causes import Cause, CauseKind, Causes
from referee.events.contacts import Contact
from referee.events.kinematics import Friction, timing
from referee.events.moves import Move, Path, PathPoint
from referee.events.parameters import Parameters
from referee.events.stories import Story
from referee.events.trajectories import Trajectories
from referee.table import Measured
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


def test_a_passer_who_is_glimpsed_standing_beside_the_ball_has_come_there_by_a_move_of_its_own(eye):
    flick_t, script = passed((-60, -60), (0, 20))
    stood = Position(Point(0, -27), BASE, 0.6)

    def glimpsed(t, seen):
        if t < flick_t - 0.3 or t > flick_t + 0.01:
            return seen
        if t < flick_t - 0.18:
            return Seen(stood, Motion.MOVING, t, touched=True)
        return Seen(stood, Motion.HIDDEN, flick_t - 0.18)

    sightings = altered(eye.over(TABLE).sightings(script, hidden={"h9": (0.3, flick_t + 0.01)}), H9, glimpsed)
    events = follow(sightings, TABLE)
    assert math.dist([each for each in events if isinstance(each, Struck)][-1].before[H9].at, (0, -27)) < 3


def test_a_figure_that_ends_beyond_a_ball_which_has_not_stirred_was_lifted_over_it(eye):
    def chance_of_a_flick(y: float) -> float:
        script = Script({"h9": (-28, y), "ball": (0, 0)}, RUGBY_BALL, opening_s=1)
        sightings = list(eye.over(TABLE).sightings(script.wait(2), cover=Cover(0.6, 1.5, (-80, 80))))
        beyond = Seen(shifted(sightings[0].pieces[H9], 56, 0), Motion.STILL, 1.5)
        events = follow(altered(sightings, H9, lambda t, seen: beyond if t >= 1.5 else seen), TABLE)
        sure = next((each.probability for each in events if isinstance(each, Doubt)), 1.0)
        return sure if "struck h9" in story(events) else 1 - sure

    assert chance_of_a_flick(0) < 0.5 < chance_of_a_flick(30)


def covered_as_it_stops(eye, gather_to):
    """A hand covers the ball before it is seen to be still, and under it h9 may be flicked."""
    script = Script({"ball": (80, 0), "h9": (0, -50)}, RUGBY_BALL).roll((0, 0)).rest(0)
    covered_t = script.t - 0.01
    script.wait(0.7)
    if gather_to:
        script.flick("h9", to=gather_to)
    script.rest(2)
    return eye.over(TABLE).events(script, hidden=dict.fromkeys(script.now, (covered_t, covered_t + 1.4)))


def test_a_ball_that_is_covered_as_it_stops_and_comes_out_a_little_way_off_may_have_been_played_again(eye):
    events = [each for each in covered_as_it_stops(eye, (0, -17)) if not isinstance(each, Tick)]
    passed_at = next(n for n, each in enumerate(events) if isinstance(each, Settled))
    passed_to, (doubt, *best) = events[passed_at].after[BALL], events[passed_at + 1 :]
    assert math.dist(passed_to.at, (0, 0)) < 2 * passed_to.sigma_mm < 10
    assert ["struck h9", "h9>ball", "settled"] in (story(best), story(doubt.runner_up))
    assert doubt.best == len(best), "his one move is in each explanation, and is not told again after them"


def test_one_that_comes_out_where_it_was_going_was_not(eye):
    assert story(covered_as_it_stops(eye, None)) == ["struck ball", "settled"]


def test_a_ball_that_is_lost_at_speed_is_placed_only_roughly(eye):
    script = Script({"h9": (-40, 0), "ball": (0, 0)}, RUGBY_BALL).flick("h9", to=(40, 0)).rest(2)
    rest = only(Settled, eye.over(TABLE).events(script, cover=Cover(0.3, 99, (70, 700))))
    assert not rest.seen
    assert rest.after[BALL].sigma_mm > 10


@pytest.mark.parametrize(("turn_rad", "touched"), [(0.0, False), (0.8, True)])
def test_a_ball_that_has_only_turned_under_the_hand_was_touched(eye, turn_rad, touched):
    script = Script({"h9": (-60, -21), "ball": (0, 0)}, RUGBY_BALL, opening_s=1).flick("h9", to=(-5, -21))
    sightings = list(eye.over(TABLE).sightings(script.rest(2), hidden={"ball": (0.9, 1.5)}))
    turned = shifted(sightings[0].pieces[BALL], 0.1, 0.6, heading_rad=turn_rad)

    def uncovered(t, seen):
        return seen if t < 1.5 else Seen(turned, Motion.MOVING if t < 1.6 else Motion.STILL, min(t, 1.6))

    assert ("h9>ball" in story(follow(altered(sightings, BALL, uncovered), TABLE))) is touched


def test_a_figure_that_only_just_reached_the_ball_did_not_creep_all_the_way():
    slide = Move(H9, Path(Position(Point(-270, 0), BASE, 0.3), rested_t=0), left_t=2.5)
    step = PathPoint(3, Position(Point(-20, 0), BASE, 1))
    told = Story(
        slide, CauseKind.FLICKED, H9, 2.5, [slide], [Contact(H9, BALL, step, Measured(250, 1), 40, 0)]
    )
    told.put_in_order({slide: Cause(CauseKind.FLICKED, 0)}, friction_mm_s2=2000)
    assert told.start_t == pytest.approx(2.5, abs=0.05)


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


def test_so_is_a_clear_one_that_has_leapt_there_and_goes_no_further(eye):
    script = Script({"h9": (-200, 0), "ball": (0, 0)}, RUGBY_BALL).wait(3)
    sightings = list(eye.over(TABLE).sightings(script, cover=Cover(0.3, 3.1, (-50, 50))))
    tip = Seen(shifted(sightings[0].pieces[BALL], 60, 0, sigma_mm=0.6), Motion.STILL, 1.2)
    sightings = altered(
        sightings,
        BALL,
        lambda t, s: Seen(tip.position, Motion.MOVING, t) if 1 < t < 1.2 else tip if 1.2 <= t < 3.1 else s,
    )
    assert story(follow(sightings, TABLE)) == []


def test_a_faint_ball_that_wanders_round_a_head_while_the_real_one_is_covered_did_not_go_out(eye):
    script = Script({"h9": (-200, 0), "ball": (0, 0)}, RUGBY_BALL).wait(2.5)
    sightings = list(eye.over(TABLE).sightings(script, cover=Cover(0.5, 1.8, (-50, 50))))
    lay, way = (
        sightings[0].pieces[BALL],
        [(-60, -20), (-60, -120), (60, -110), (200, 480), (190, 470), (60, 490)],
    )

    def wandering(t, seen):
        x, y = way[min(max(int((t - 0.5) * eye.fps), 0), len(way) - 1)]
        return Seen(shifted(lay, x, y, sigma_mm=2.5), Motion.MOVING, t) if 0.5 < t < 2 else seen

    assert story(follow(altered(sightings, BALL, wandering), TABLE)) == []


def test_but_a_blurred_one_that_runs_straight_out_from_under_the_hand_was_kicked(eye):
    script = Script({"h9": (-40, 0), "ball": (0, 0)}, RUGBY_BALL, opening_s=1).flick("h9", to=(300, 0)).rest()
    sightings = eye.over(TABLE).sightings(script, cover=Cover(0.5, 9, (-50, 50)))

    def blurred(t, seen):
        return (
            replace(seen, position=shifted(seen, 0, 0, sigma_mm=2.5))
            if seen.motion is Motion.MOVING
            else seen
        )

    events = follow(altered(sightings, BALL, blurred), TABLE)
    assert story(events)[:2] == ["struck h9", "h9>ball"]
    assert only(Struck, events).t == pytest.approx(1, abs=0.1)


def test_a_figure_s_rocking_is_not_learnt_as_the_friction_of_the_cloth():
    slide = Move(H9, Path(Position(Point(0, 0), BASE, 0.3), rested_t=0), left_t=0.02, ended=True)
    for t in (n / 50 for n in range(1, 40)):
        x = 160 - 1000 * (0.4 - t) ** 2 if t < 0.4 else 160 + 4 * (0.8 - t) * math.sin(75 * t)
        slide.path.steps.append(PathPoint(t, Position(Point(x, 0), BASE, 0.6)))
    friction = Friction(Parameters(sliding_mm_s2=1000))
    for _ in range(5):
        friction.learn(slide)
    assert friction.mm_s2(H9) == pytest.approx(2000, rel=0.1)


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
