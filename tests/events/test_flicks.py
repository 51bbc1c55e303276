"""Who was struck, what it touched, and in what order."""

import cmath
from dataclasses import replace

import pytest

from referee.events import Doubt, Placed, Settled, Struck, Tick, Touch
from referee.events.event_detector import EventDetector
from referee.table.geometry import Point, Side
from referee.table.pieces import BALL
from referee.table.sighting import Motion
from tests.events.sightings import follow
from tests.staging.script import Script, piece
from tests.staging.telling import only, story


def a_pass():
    return Script({"h9": (-80, 6), "ball": (0, 0), "a4": (100, 200)}).flick("h9", to=(40, 6)).rest()


def test_a_table_at_rest_gives_only_the_passing_of_time(eye):
    events = eye.events(Script({"h9": (-22, 0), "ball": (0, 0)}).wait(2))
    assert {type(event) for event in events} == {Tick}
    assert 5 <= len(events) <= 10


def test_a_flick_plays_the_ball(eye):
    script = a_pass()
    events = eye.events(script)
    assert story(events) == ["struck h9", "h9>ball", "settled"]
    struck, touch, settled = (only(kind, events) for kind in (Struck, Touch, Settled))
    assert struck.flick == touch.flick == settled.flick
    assert struck.t == pytest.approx(0.4, abs=0.02)
    assert struck.before[piece("h9")].at == pytest.approx((-80, 6), abs=1)
    assert touch.t == pytest.approx(script.contacts[0].t, abs=0.015)
    assert touch.at == pytest.approx((-10.6, 3), abs=1.5)
    assert touch.sent_rad.value == pytest.approx(cmath.phase(script.now["ball"].z), abs=0.08)
    assert not touch.other_was_moving
    assert settled.after[BALL].at == pytest.approx(script.now["ball"].at, abs=1)
    assert settled.nearest_mm is None


def test_events_are_told_promptly_and_in_order_of_time(eye):
    event_detector = EventDetector(eye.table)
    told = [(event, seen.t) for seen in eye.sightings(a_pass()) for event in event_detector.follow(seen)]
    assert story(event for event, _ in told) == ["struck h9", "h9>ball", "settled"]
    for n, (event, now) in enumerate(told):
        if not isinstance(event, Tick):
            assert all(earlier.t <= event.t for earlier, _ in told[:n])
            assert 0 <= now - event.t < 0.3


def test_a_near_miss_is_no_touch(eye):
    events = eye.events(Script({"h9": (-80, 23.5), "ball": (0, 0)}).flick("h9", to=(90, 23.5)).rest())
    assert story(events) == ["struck h9", "settled"]
    assert only(Settled, events).nearest_mm.value == pytest.approx(1.5, abs=1)


def test_a_flick_that_falls_short_says_by_how_much(eye):
    events = eye.events(Script({"h9": (-120, 0), "ball": (0, 0)}).flick("h9", to=(-26, 0)).rest())
    assert story(events) == ["struck h9", "settled"]
    assert only(Settled, events).nearest_mm.value == pytest.approx(4, abs=1)


def test_a_nudge_of_two_millimetres_is_a_touch(eye):
    script = Script({"h9": (0, 0), "a4": (100, 0), "ball": (0, 200)}).flick("h9", to=(81.2, 0)).rest()
    assert script.now["a4"].at.x - 100 == pytest.approx(2, abs=0.4)
    assert story(eye.events(script)) == ["struck h9", "h9>a4", "settled"]


@pytest.mark.parametrize(("first", "second"), [("a4", "ball"), ("ball", "a4")])
@pytest.mark.parametrize("reach_mm", [150, 700], ids=["gently", "within one frame"])
def test_a_defender_and_the_ball_are_touched_in_order(eye, first, second, reach_mm):
    script = Script({"h9": (-380, 0), first: (-300, 19), second: (-275, -24)})
    events = eye.events(script.flick("h9", to=(-380 + reach_mm, 0)).wait(0.5).stop("ball").rest())
    assert [contact.names - {"h9"} for contact in script.contacts] == [{first}, {second}]
    assert story(events) == ["struck h9", f"h9>{first}", f"h9>{second}", "settled"]


def test_a_figure_knocked_into_the_ball_belongs_to_the_flick(eye):
    script = Script({"h9": (-100, 0), "h7": (-40, 0), "ball": (20, 4)}).flick("h9", to=(60, 0)).rest()
    assert story(eye.events(script)) == ["struck h9", "h9>h7", "h7>ball", "settled"]


def test_a_shot_is_deflected_by_a_keeper_that_does_not_move(eye):
    script = Script({"h9": (360, 0), "ball": (420, 0), "ak": (570, 8)}).flick("h9", to=(540, 0)).rest()
    assert script.now["ak"].at == (570, 8)
    assert story(eye.events(script)) == ["struck h9", "h9>ball", "ball>ak", "settled"]


def test_a_ball_that_shaves_past_a_figure_has_not_touched_it(eye):
    script = Script({"h9": (-60, 0), "ball": (0, 0), "a4": (150, 23)}).flick("h9", to=(90, 0)).rest()
    assert story(eye.events(script)) == ["struck h9", "h9>ball", "settled"]


def test_a_rolling_ball_is_struck_again(eye):
    script = Script({"h9": (-60, 0), "ball": (0, 0), "h7": (195, -90)}).flick("h9", to=(60, 0))
    events = eye.events(script.until_ball_passes(165).flick("h7", to=(195, 50)).rest())
    assert story(events) == ["struck h9", "h9>ball", "struck h7", "settled", "h7>ball", "settled"]
    first, second = (event for event in events if isinstance(event, Touch))
    assert (first.other_was_moving, second.other_was_moving) == (False, True)
    assert [event.flick for event in events if isinstance(event, Settled)] == [first.flick, second.flick]


def test_a_block_while_the_ball_rolls_is_a_flick_of_its_own(eye):
    script = Script({"h9": (-60, 0), "ball": (0, 0), "a4": (300, 200)}).flick("h9", to=(90, 0))
    events = eye.events(script.until_ball_passes(60).flick("a4", to=(330, 110)).rest())
    assert story(events) == ["struck h9", "h9>ball", "struck a4", "settled", "settled"]
    attack, block = (event.flick for event in events if isinstance(event, Struck))
    assert [event.flick for event in events if isinstance(event, Settled)] == [block, attack]


def test_a_figure_that_comes_out_from_under_the_hand_after_its_touch_still_played_the_ball(eye):
    script = Script({"h9": (-35, 0), "ball": (0, 0)}).flick("h9", to=(60, 0)).rest()
    assert story(eye.events(script, hidden={"h9": (0.3, 0.5)})) == ["struck h9", "h9>ball", "settled"]


def test_a_flick_that_brushes_a_hidden_figure_may_have_touched_it(eye):
    script = Script({"h9": (-80, 22.5), "a4": (0, 0), "ball": (0, 200)}).flick("h9", to=(90, 22.5)).rest(1.5)
    events = eye.events(script, hidden={"a4": (0.3, 99)})
    assert story(events) == ["struck h9", "settled"]
    assert story(only(Doubt, events).runner_up) == ["struck h9", "h9>a4", "settled"]


@pytest.mark.parametrize("name", ["h9", "ball"])
@pytest.mark.parametrize(("to", "over_s"), [((25, 0), 0.5), ((150, 60), 0.7), ((400, -100), 0.6)])
def test_a_carried_piece_is_placed_not_struck(eye, name, to, over_s):
    script = Script({"h9": (-200, 200), "ball": (-200, -200)} | {name: (0, 0)}).carry(name, to, over_s)
    events = eye.events(script.rest())
    assert story(events) == [f"placed {name}"]
    assert only(Placed, events).after[piece(name)].at == pytest.approx(to, abs=1)


def test_a_piece_moved_inside_a_fist_is_placed(eye):
    script = Script({"h9": (0, 0), "ball": (-200, 0)}).carry("h9", (200, 100)).rest(0.9)
    assert story(eye.events(script, hidden={"h9": (0.3, 1.3)})) == ["placed h9"]


def test_a_ball_carried_over_the_line_is_not_out(eye):
    script = Script({"ball": (0, 300)}).carry("ball", (0, 450)).rest()
    assert story(eye.events(script)) == ["placed ball"]


def test_with_no_ball_on_the_table_a_figure_runs_into_one_that_stands(eye):
    events = eye.events(Script({"h9": (-100, 0), "a4": (0, 8)}).flick("h9", to=(60, 0)).rest())
    assert story(events) == ["struck h9", "h9>a4", "settled"]
    assert not only(Touch, events).other_was_moving
    assert only(Settled, events).nearest_mm is None


@pytest.mark.parametrize("after_s", [0.08, 0.1, 0.12])
def test_with_no_ball_on_the_table_a_figure_hits_one_that_is_moving(eye, after_s):
    script = Script({"h9": (-200, 0), "a4": (0, -120)}).flick("h9", to=(80, 0)).wait(after_s)
    events = eye.events(script.flick("a4", to=(-10, 120)).rest())
    assert len(script.contacts) == 1
    assert story(events) == ["struck h9", "struck a4", "a4>h9", "settled", "settled"]
    assert only(Touch, events).other_was_moving


def test_a_figure_that_a_hidden_ball_may_have_hit_is_not_said_to_have_missed(eye):
    script = Script({"ball": (400, 0), "ak": (570, 8), "h7": (495, -80)}).roll(to=(2400, 0)).rest(2)
    assert [contact.names - {"ball"} for contact in script.contacts] == [{"ak"}, {"h7"}]
    events = eye.events(script, hidden={"ball": (script.contacts[0].t - 0.005, 99)})
    flick = next(event.flick for event in events if isinstance(event, Struck) and event.piece != BALL)
    settled = next(event for event in events if isinstance(event, Settled) and event.flick == flick)
    assert (settled.seen, settled.nearest_mm) == (False, None)


def test_a_block_beyond_the_reach_of_a_hidden_ball_is_seen_to_miss(eye):
    script = Script({"ball": (0, 0), "a4": (-300, 300)}).roll(to=(150, 0)).wait(0.3)
    events = eye.events(script.flick("a4", to=(-200, 300)).rest(), hidden={"ball": (0.6, 1.0)})
    (block,) = (event for event in events if isinstance(event, Settled) and event.flick == 2)
    assert block.seen
    assert block.nearest_mm.value > 300


@pytest.mark.parametrize(("home_end", "keeper"), [(Side.MINUS, "away-keeper"), (Side.PLUS, "home-keeper")])
def test_a_keeper_that_is_not_in_sight_belongs_to_the_side_that_defends_that_end(eye, home_end, keeper):
    script = Script({"ball": (400, 0), "ak": (585, 6)}).roll(to=(1100, 0)).rest()
    unseen = (
        replace(sighting, pieces={piece("ball"): sighting.pieces[piece("ball")]}, home_end=home_end)
        for sighting in eye.sightings(script)
    )
    assert story(follow(unseen)) == ["struck ball", f"ball>{keeper}", "settled"]


def test_an_arm_that_passes_for_the_figure_it_hides_is_no_flick(eye):
    h9 = piece("h9")

    def with_an_arm(sighting):
        seen = sighting.pieces[h9]
        if not 0.5 < sighting.t < 1.0:
            return sighting
        on_the_arm = replace(seen.position, at=Point(-80 + 40 + 60 * (sighting.t - 0.5), 30))
        mistaken = replace(seen, position=on_the_arm, motion=Motion.MOVING, since_t=sighting.t, touched=True)
        return replace(sighting, pieces={**sighting.pieces, h9: mistaken})

    sightings = eye.sightings(Script({"h9": (-80, 6), "ball": (0, 0)}).wait(2))
    assert not [event for event in follow(map(with_an_arm, sightings)) if isinstance(event, Struck)]
