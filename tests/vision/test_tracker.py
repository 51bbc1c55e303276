"""Where the pieces are and which is which, in drawn films."""

import math

import pytest

from referee.errors import InputError
from referee.table.pieces import BALL, Team
from referee.table.sighting import Motion
from referee.vision.tracker import Tracker
from tests.staging import props
from tests.staging.painter import Stroke, Thing, disc
from tests.staging.script import BASE, piece
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import RUGBY_STUDIO, first_sighting, review, turned

HUDDLE = {"h1": (200, 100), "a1": (222.5, 100), "h2": (211, 119.5), "a2": (189, 119.5), "h3": (211, 80.5)}


def watch(script, extras=lambda t: (), fps=50):
    return review(STUDIO.film(script, extras, fps), STUDIO.table)


def assert_all_found(places, sighting, within_mm):
    assert len(sighting.pieces) == len(places)
    for name, at in places.items():
        near = [p.team for p, seen in sighting.pieces.items() if math.dist(seen.position.at, at) < within_mm]
        assert near == [piece(name).team], name


def test_pieces_are_placed_by_where_they_stand_not_where_they_appear():
    corners = {"ball": (-570, 370), "h1": (560, 360), "h2": (-550, -340), "a1": (570, -370), "a2": (20, 30)}
    assert_all_found(corners, first_sighting(STUDIO.photo(corners), STUDIO.table), within_mm=0.7)


def test_pieces_on_the_lines_are_placed_as_well():
    on_lines = {"ball": (100, 404), "h1": (0, 200), "h2": (305, -100), "a1": (-440, 200), "a2": (-64, 64)}
    assert_all_found(on_lines, first_sighting(STUDIO.photo(on_lines), STUDIO.table), within_mm=1.0)


def test_every_figure_in_a_huddle_is_found():
    places = {**HUDDLE, "ball": (234, 120)}
    assert_all_found(places, first_sighting(STUDIO.photo(places), STUDIO.table), within_mm=1.5)


def test_a_rugby_ball_is_seen_as_an_oval_lying_the_way_it_does():
    photo = RUGBY_STUDIO.photo({"ball": (350, -220), "h1": (300, -220)})
    ball = first_sighting(photo, RUGBY_STUDIO.table).pieces[BALL].position
    assert ball.at == pytest.approx((350, -220), abs=1)
    assert ball.outline == RUGBY_STUDIO.ball
    assert abs(math.sin(ball.heading_rad)) < 0.15


def test_a_picture_of_another_size_is_refused():
    with pytest.raises(InputError, match=r"800 by 1120 pixels.*1120 by 800"):
        Tracker(STUDIO.table).see(turned(STUDIO.photo(), 1))


@pytest.mark.parametrize("fps", [30, 50])
def test_a_hard_flick_is_followed_through_its_blur(fps):
    script = STUDIO.script(ball=(-300, 60), h1=(-380, 52), h2=(-200, 160), a1=(0, -150))
    script.flick("h1", to=(200, 85)).until_ball_passes(300).stop("ball").rest()
    seen = watch(script, fps=fps)
    assert seen.story(script) == ["struck h1", "h1>ball", "settled"]
    assert max(seen.errors_mm(script).values()) < 1


def test_a_nudge_of_two_millimetres_is_seen():
    script = (
        STUDIO.script(ball=(-200, -200), h1=(100, 100), a1=(200, 100)).flick("h1", to=(181.2, 100)).rest()
    )
    assert script.now["a1"].at.x - 200 == pytest.approx(2, abs=0.4)
    assert watch(script).story(script) == ["struck h1", "h1>a1", "settled"]


def test_pieces_under_a_hand_keep_their_names_and_places():
    script = STUDIO.script(ball=(130, 60), h1=(100, 90), h2=(128, 96), a1=(-200, 0)).wait(3.6)
    seen = watch(script, lambda t: [props.palm((115, 95))] if 0.3 < t < 3.5 else [], fps=30)
    under = seen.sightings[100].pieces[seen.who((100, 90))]
    assert (under.motion, under.position.at) == (Motion.HIDDEN, pytest.approx((100, 90), abs=1))
    assert {last.motion for last in seen.sightings[-1].pieces.values()} == {Motion.STILL}
    assert max(seen.errors_mm(script).values()) < 1
    assert (len(seen.everyone), seen.story(script)) == (4, [])


def test_a_ball_that_rolls_out_from_behind_something_too_small_for_a_hand_is_found_at_once():
    script = STUDIO.script(ball=(-200, -200), h1=(-300, 100), h2=(128, 96)).wait(1.0)
    script.roll(to=(-110, -200)).rest(then_s=0.1)
    cover = Thing((disc(-200 - 200j, 50, (60, 40, 40), 25),))
    seen = watch(script, lambda t: [cover] if t > 0.4 else [])
    moving = [each.pieces[BALL] for each in seen.sightings if BALL in each.pieces][10:]
    assert min(each.position.at.x for each in moving if each.motion is Motion.MOVING) < -130


@pytest.mark.parametrize("nudge_mm", [9, 11, 13])
def test_a_ball_nudged_under_a_hand_is_found_while_a_finger_still_lies_against_it(nudge_mm):
    """Looked for in its old place, it fits best at the edge of the search, which rules nothing out."""
    new = complex(100 + nudge_mm, 100)

    def table(t):
        hand = [props.palm((105, 110))] if t < 1.0 else props.arm(new - 10j, 1j)
        return [props.ball(100 + 100j if t < 0.7 else new), *hand * (t > 0.4)]

    seen = watch(STUDIO.script(h1=(-200, -200)).wait(1.5), table, fps=25)
    assert seen.sightings[-1].pieces[BALL].position.at == pytest.approx((new.real, new.imag), abs=2)


def test_a_kick_is_followed_from_its_start_though_the_hand_goes_on_to_cover_its_place():
    def table(t):
        flown_mm = 3500 * max(t - 0.6, 0)
        hand = [props.palm((-295, 20))] if flown_mm else []
        return [props.ball(complex(-300 + flown_mm, 0), smear=10 * bool(flown_mm)), *hand]

    seen = watch(STUDIO.script(h1=(-200, -200)).wait(0.8), table)
    early = next(each for each in seen.sightings if each.t > 0.66)
    assert early.pieces[BALL].position.at.x == pytest.approx(-300 + 3500 * (early.t - 0.6), abs=15)


def test_a_piece_that_sets_off_in_a_lull_is_seen_in_the_very_next_frame():
    """A figure under a hand keeps the search going, but not in every frame."""
    for opening_s in (1.0, 1.02):
        script = STUDIO.script(ball=(-200, -200), h1=(-300, 100), h2=(128, 96)).wait(opening_s)
        start_t = script.t
        script.flick("h1", to=(-240, 100)).rest()
        seen = watch(script, lambda t: [props.palm((125, 95))] if t > 0.3 else [])
        h1 = seen.who((-300, 100))
        noticed_t = next(each.t for each in seen.sightings[10:] if each.pieces[h1].motion is not Motion.STILL)
        assert noticed_t == next(
            each.t for each in seen.sightings if each.t > start_t and script.poses(each.t)["h1"].at.x > -297
        )


def test_a_figure_that_slides_under_a_hand_is_not_taken_for_the_team_mate_hidden_there():
    script = STUDIO.script(ball=(-200, -200), h1=(0, 130), h2=(130, 95)).flick("h1", to=(260, 130)).rest(0.9)
    seen = watch(script, lambda t: [props.palm((130, 125))] if 0.2 < t < 1.2 else [])
    assert max(seen.errors_mm(script).values()) < 1
    assert len(seen.everyone) == 3


@pytest.mark.parametrize("stays", [(100, 80), (140, 80)], ids=["the nearer", "the further"])
def test_team_mates_under_a_hand_keep_their_names_when_one_comes_out(stays):
    """Both films are the same until the hand lifts, so in one of them the first guess is wrong."""
    before, out = [(100, 80), (140, 80)], (20, 60)

    def table(t):
        places = before if t < 0.6 else [stays] if t < 0.8 else [stays, out]
        hand = [props.palm((120, 95))] if 0.4 < t < 1.6 else []
        return [*(props.figure(complex(*at), props.REDS) for at in places), *hand]

    seen = watch(STUDIO.script(ball=(-200, -200)).wait(2.2), table, fps=25)
    for at in before:
        assert seen.last_seen(at).position.at == pytest.approx(at if at == stays else out, abs=1)
    assert len(seen.everyone) == 3


def test_a_finger_in_the_colour_of_a_base_is_not_taken_for_the_figure_that_it_hides():
    tip = 108 + 100j
    fingertip = disc(tip, BASE.long_mm, props.BLUE, 31.0)
    finger = Stroke(tip, tip - 80, 14.0, props.BLUE, (31.0, 40.0))
    glove = Thing((fingertip, finger, Stroke(tip - 90, tip - 200, 70.0, props.BLUE, (45.0, 60.0))))
    script = STUDIO.script(ball=(-200, -200), a1=(100, 100)).wait(0.8)
    seen = watch(script, lambda t: [glove] * (0.3 < t < 0.9), fps=25)
    under = [each.pieces[seen.who((100, 100))] for each in seen.sightings if 0.3 < each.t < 0.9]
    assert {report.motion for report in under} == {Motion.HIDDEN}
    assert seen.last_seen((100, 100)).motion is Motion.STILL
    assert max(seen.errors_mm(script).values()) < 1
    assert (len(seen.everyone), seen.story(script)) == (2, [])


def test_a_ball_that_comes_out_far_from_where_it_was_lifted_is_believed_though_a_hand_is_near():
    def table(t):
        ball = [props.ball(-200 - 100j)] if t < 0.4 else [props.ball(100 + 100j)] * (t > 0.8)
        return [*ball, *props.arm(100 + 124j, -1j) * (t > 0.8)]

    seen = watch(STUDIO.script(h1=(-200, 200)).wait(0.7), table, fps=25)
    found_t = next(each.t for each in seen.sightings[10:] if each.pieces[BALL].position.at.x > 0)
    assert found_t < 1.0


def test_a_toppled_figure_is_reported_fallen_and_is_itself_again_when_stood_up():
    def table(t):
        if 0.4 < t < 1.2:
            return [props.fallen_figure((130, 110), props.REDS)]
        return [props.figure(100 + 100j if t < 1.2 else 160 + 70j, props.REDS)]

    seen = watch(STUDIO.script(ball=(-200, -200), h2=(200, 160)).wait(1.8), table, fps=25)
    lying, stood = seen.sightings[28].pieces[seen.who((100, 100))], seen.last_seen((100, 100))
    assert (lying.motion, lying.position.at) == (Motion.FALLEN, pytest.approx((140, 110), abs=10))
    assert (stood.motion, stood.position.at) == (Motion.STILL, pytest.approx((160, 70), abs=1))
    assert len(seen.everyone) == 3


def test_a_huddle_broken_by_a_flick_keeps_its_names():
    script = STUDIO.script(ball=(-200, -200), h4=(110, 85), **HUDDLE).flick("h4", to=(300, 112)).rest()
    seen = watch(script)
    assert len({name for contact in script.contacts for name in contact.names}) >= 4
    assert max(seen.errors_mm(script).values()) < 1.5
    assert len(seen.everyone) == 7


def test_a_figure_moved_by_hand_is_placed_and_keeps_its_name():
    script = STUDIO.script(ball=(0, 0), h1=(150, -250), h2=(220, -150)).carry("h1", to=(260, -280)).rest(0.8)
    seen = watch(script, fps=30)
    assert (seen.story(script), seen.said) == (["placed h1"], [])
    assert seen.errors_mm(script)["h1"] < 1


def test_the_figure_in_each_goal_mouth_is_its_keeper():
    photo = STUDIO.photo({"ball": (0, 0), "hk": (-588, 10), "ak": (588, -20), "h1": (520, 0), "a1": (0, 200)})
    keepers = {
        p.team: s.position.at for p, s in first_sighting(photo, STUDIO.table).pieces.items() if p.keeper
    }
    assert keepers == {
        Team.HOME: pytest.approx((-588, 10), abs=1.5),
        Team.AWAY: pytest.approx((588, -20), abs=1.5),
    }


def test_an_attacker_in_the_goal_area_is_not_taken_for_a_keeper():
    script = STUDIO.script(ball=(400, 0), h1=(580, 30)).wait(0.2)
    assert not any(piece.keeper for piece in review(STUDIO.film(script), STUDIO.table).everyone)
