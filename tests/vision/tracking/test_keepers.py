"""Keepers on small bases of their own, in drawn films."""

import math
from dataclasses import replace

import pytest

from referee.events import Touch
from referee.table.geometry import Side
from referee.table.pieces import BALL, Piece, Team
from referee.table.sighting import Motion
from referee.vision.camera.plan import Plan, Sheet
from referee.vision.tracker import Tracker
from tests.staging import props
from tests.staging.painter import Stroke, Thing
from tests.staging.script import Script
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import LINE_UP, noisy, review

HOME, AWAY = (Piece(f"{team}-keeper", team, keeper=True) for team in Team)
GREEN = (60, 160, 80)
ON_GREEN, ON_BLACK = props.Kit(GREEN, GREEN, GREEN), props.Kit(props.BLACK, props.BLACK, props.YELLOW)
LINE_MM = STUDIO.pitch.length_mm / 2
POST = complex(LINE_MM - 12, 0)
FEW = {"ball": (0, 0), "h1": (-100, 40), "a1": (100, -40)}


def keeper(z, kit=ON_BLACK):
    back = math.copysign(1, z.real)
    rod = Thing((Stroke(z + 5 * back, z + 130 * back, 3.0, kit.rim, (3.0, 3.0)),))
    return [rod, props.figure(z, kit, base_mm=13.0)]


def watch(script, extras, table=None, fps=10):
    tracker = Tracker(table or STUDIO.table)
    return [tracker.see(frame) for frame in noisy(STUDIO.film(script, extras, fps), 2)]


def waiting(seconds, places=FEW):
    return Script(places, opening_s=seconds)


def in_view(sightings, who=AWAY):
    return [(s.t, s.pieces[who]) for s in sightings if who in s.pieces and s.pieces[who].motion != "hidden"]


def error_mm(seen, z):
    return abs(complex(*seen.position.at) - z)


def test_each_keeper_is_found_whatever_his_colours_and_is_no_news_while_he_stands():
    places = {HOME: -POST + 20j, AWAY: POST - 15 - 30j}
    sightings = watch(waiting(2.4), lambda t: keeper(places[HOME], ON_GREEN) + keeper(places[AWAY]))
    earlier, last = sightings[-5], sightings[-1]
    for who, z in places.items():
        seen = last.pieces[who]
        assert seen.motion is Motion.STILL
        assert error_mm(seen, z) < 2.5 * seen.position.sigma_mm < 4
        assert seen.position.outline.long_mm == pytest.approx(13, abs=3)
    assert last.pieces is earlier.pieces


@pytest.mark.parametrize("now", [POST, POST + 35j])
def test_a_keeper_who_is_in_the_picture_of_the_empty_table_is_found_where_he_is_now(now):
    photo = next(STUDIO.film(STUDIO.script(), lambda t: keeper(POST)))
    cloth = Plan(STUDIO.camera, Sheet.around(STUDIO.pitch), (0.0, 0.0)).rgb(photo)
    last = watch(waiting(2.0), lambda t: keeper(now), replace(STUDIO.table, cloth=cloth))[-1]
    assert error_mm(last.pieces[AWAY], now) < 2.5
    assert HOME not in last.pieces


def test_a_keeper_who_is_never_still_is_followed_in_every_frame_as_the_ball_goes_by():
    def place(t):
        return POST + 20j * math.sin(4 * t) + 20j

    script = STUDIO.script(**FEW | {"ball": (LINE_MM - 150, -60)}).wait(1.2)
    script.roll((LINE_MM - 20, -25)).rest(0.3)
    sightings = watch(script, lambda t: keeper(place(t)), fps=25)
    rolling = [s for s in sightings if BALL in s.pieces and s.pieces[BALL].motion is Motion.MOVING]
    assert len(in_view(rolling)) == len(rolling) > 10
    assert max(error_mm(seen, place(t)) for t, seen in in_view(rolling)) < 3.5
    assert error_mm(sightings[-1].pieces[BALL], script.now["ball"].z) < 1


@pytest.mark.parametrize("dive_mm", [0, 25])
def test_a_save_is_a_touch_off_the_keeper(dive_mm):
    met = POST + dive_mm * 1j
    contact = met - (13 + STUDIO.ball.long_mm) / 2
    script = waiting(1.5, FEW | {"ball": (LINE_MM - 200, dive_mm)}).roll((LINE_MM + 400, dive_mm))
    saved_t = script.until_ball_passes(contact.real).t
    script.roll((LINE_MM - 110, dive_mm)).rest()

    def extras(t):
        return keeper(POST + (met - POST) * min(max(1 - (saved_t - t) / 0.15, 0), 1))

    made = review(STUDIO.film(script, extras, 30), STUDIO.table)
    assert in_view(made.sightings[-1:])
    assert [{e.mover, e.other} for e in made.events if isinstance(e, Touch)] == [{BALL, AWAY}]


def test_a_keeper_under_a_hand_is_hidden_until_he_shows_again():
    def extras(t):
        hand = [props.palm((POST.real, 20))] if 1.8 < t < 2.4 else []
        return keeper(POST + 30j * (t > 2)) + hand

    sightings = watch(waiting(3.2), extras)
    assert {s.pieces[AWAY].motion for s in sightings if 2.1 < s.t < 2.4} == {Motion.HIDDEN}
    assert error_mm(in_view(sightings[-1:])[0][1], POST + 30j) < 2.5


@pytest.mark.parametrize(
    ("places", "things"),
    [
        ({"ball": (POST.real, 10)}, []),
        ({"h2": (POST.real, 10)}, []),
        ({}, props.arm(POST - 8, -1)),
        ({}, keeper(POST + 30j) + keeper(POST - 30j)),
    ],
    ids=["the ball", "an attacker", "a fingertip", "either of two"],
)
def test_nothing_else_in_the_mouth_is_taken_for_a_keeper(places, things):
    assert not in_view(watch(waiting(2.2, FEW | places), lambda t: things))


def test_a_defender_who_is_put_in_the_goal_area_does_not_take_his_name():
    def extras(t):
        return keeper(POST) + [props.figure(POST - 20 + 50j, props.BLUES)] * (t > 1.9)

    last = watch(waiting(3.0), extras)[-1]
    assert len(last.pieces) == len(FEW) + 2
    assert error_mm(last.pieces[AWAY], POST) < 2.5


def test_the_keepers_change_ends_with_their_teams():
    tracker, changed = Tracker(STUDIO.table), {name: (-x, -y) for name, (x, y) in LINE_UP.items()}
    for times, places, end in ((range(20), LINE_UP, Side.PLUS), (range(20, 80), changed, Side.MINUS)):
        photo = next(STUDIO.film(STUDIO.script(**places), lambda t, end=end: keeper(end * POST)))
        for tenths, frame in zip(times, noisy([photo] * len(times), 2), strict=True):
            last = tracker.see(replace(frame, t=tenths / 10))
        assert error_mm(last.pieces[AWAY], end * POST) < 2.5
        assert HOME not in last.pieces
        assert last.home_end is end.opposite
