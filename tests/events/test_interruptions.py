"""Lost views, lost frames and nonsense."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

from referee.events import AtPosts, Crossing, Doubt, Play, Settled, Struck, Tick, Touch, ViewBack, ViewLost
from referee.table.blindness import Blindness
from referee.table.geometry import Point
from referee.table.markings import Game
from referee.table.pieces import BALL, Position
from referee.table.sighting import Motion, Seen, Sighting
from tests.events.sightings import follow
from tests.scenery import plain_table
from tests.staging.script import BASE, Script, piece
from tests.staging.telling import only, story

PASS = ["struck h9", "h9>ball", "settled"]
TABLES = [plain_table(game) for game in Game]


def a_pass(after_s=0.0):
    return Script({"h9": (-80, 0), "ball": (0, 0)}).wait(after_s).flick("h9", to=(20, 0)).rest(1.5)


def in_the_dark(sightings, start_t, end_t):
    return follow(replace(s, blind=Blindness.DARK) if start_t < s.t < end_t else s for s in sightings)


def test_the_view_is_lost_and_comes_back_and_play_goes_on(eye):
    events = in_the_dark(eye.sightings(a_pass(after_s=2)), 0.3, 1.2)
    assert story(events) == ["lost dark", "back", *PASS]
    assert only(ViewLost, events).t == pytest.approx(0.3, abs=0.04)
    assert not only(ViewBack, events).ball_moved


@pytest.mark.parametrize("dark_from_t", [-1, 0.7], ids=["from the start", "in mid-flick"])
def test_time_passes_in_the_dark(eye, dark_from_t):
    script = a_pass().wait(4)
    ticks = [e.t for e in in_the_dark(eye.sightings(script), dark_from_t, 5) if isinstance(e, Tick)]
    assert sum(1.5 < t < 4.5 for t in ticks) in (11, 12)
    assert all(0 < later - earlier < 1 for earlier, later in pairwise(ticks))
    assert ticks[-1] > script.t - 0.7


def test_a_flick_in_the_dark_is_not_made_up_but_the_ball_is_known_to_have_moved(eye):
    script = a_pass()
    events = in_the_dark(eye.sightings(script), 0.2, 1.5)
    assert story(events) == ["lost dark", "back"]
    back = only(ViewBack, events)
    assert back.ball_moved
    assert back.layout[BALL].at == pytest.approx(script.now["ball"].at, abs=1)


def test_a_flick_cut_short_by_the_dark_is_settled_as_unseen(eye):
    events = in_the_dark(eye.sightings(a_pass()), 0.7, 1.5)
    assert story(events) == ["struck h9", "h9>ball", "lost dark", "settled?", "back"]


def test_a_figure_lost_from_sight_on_its_way_to_the_ball_is_not_said_to_have_missed(eye):
    script = Script({"h9": (-160, 0), "ball": (0, 0)}).flick("h9", to=(20, 0)).rest()
    settled = only(Settled, eye.events(script, dropped=lambda t: t > 0.6))
    assert (settled.seen, settled.nearest_mm) == (False, None)


@pytest.mark.parametrize(
    ("hidden_s", "crossings_sure"), [(0.25, []), (9, [False])], ids=["briefly", "for good"]
)
def test_a_shot_hidden_as_it_reaches_the_keeper_is_not_taken_to_have_gone_in(eye, hidden_s, crossings_sure):
    script = Script({"h9": (310, 0), "ball": (350, 0), "ak": (585, 6)}).flick("h9", to=(1600, 0))
    script.wait(0.02).stop("h9").rest(2)
    saved_t = next(contact.t for contact in script.contacts if "ak" in contact.names)
    events = eye.events(script, hidden={"ball": (saved_t - 0.005, saved_t + hidden_s)})
    in_goal = [event for event in events if isinstance(event, Crossing) and event.ball.at.x > 590]
    assert [event.margin_mm.sure for event in in_goal] == crossings_sure


def test_a_blink_is_not_worth_mentioning(eye):
    assert story(in_the_dark(eye.sightings(a_pass()), 0.65, 0.8)) == PASS


def test_a_flick_under_way_when_the_pictures_end_is_settled_as_unseen(eye):
    assert story(eye.events(a_pass(), dropped=lambda t: t > 0.7)) == ["struck h9", "h9>ball", "settled?"]


@pytest.mark.parametrize("gap", [(0.38, 0.48), (0.46, 0.58), (0.65, 0.85)], ids=["flick", "touch", "roll"])
def test_frames_dropped_in_a_run(eye, gap):
    assert story(eye.events(a_pass(), dropped=lambda t: gap[0] < t < gap[1])) == PASS


def test_frames_dropped_at_random(eye):
    assert story(eye.events(a_pass(), dropped=lambda t: eye.dice.random() < 0.25)) == PASS


def junk(dice):
    """Pieces near a corner that appear, vanish, jump, hide and stand on one another."""
    names, pieces, t = ["ball", "h1", "h2", "a1", "a2", "ak"], {}, 0.0
    for _ in range(120):
        t += dice.choice([0.02, 0.02, 0.02, 0.033, 0.001, 0.2])
        for known in map(piece, names):
            before, luck = pieces.get(known), dice.random()
            if before is None:
                if luck < 0.3:
                    at = Point(dice.uniform(480, 600), dice.uniform(300, 400))
                    pieces[known] = Seen(Position(at, BASE, 0.3), Motion.STILL, t)
            elif luck < 0.015:
                del pieces[known]
            elif luck < 0.06:
                pieces[known] = Seen(before.position, Motion.HIDDEN, before.since_t)
            elif luck < 0.2:
                pieces[known] = Seen(before.position, Motion.STILL, t - dice.choice([0, 0.08, 0.3]))
            elif luck < 0.3 or before.motion is Motion.MOVING:
                stride = dice.choice([0, 1, 8, 8, 25, 120])
                at = Point(*(value + dice.uniform(-stride, stride) for value in before.position.at))
                position = Position(at, BASE, dice.choice([0.2, 1, 6]))
                pieces[known] = Seen(position, Motion.MOVING, t, touched=dice.random() < 0.2)
        yield Sighting(t, dict(pieces), dice.choice(list(Blindness)) if dice.random() < 0.02 else None)


@pytest.mark.parametrize("seed", range(24))
def test_whatever_is_seen_every_flick_is_struck_once_then_settled_once(seed):
    events = follow(junk(random.Random(seed)), TABLES[seed % 2])
    for n, doubt in enumerate(events):
        if isinstance(doubt, Doubt):
            assert all(isinstance(event, Play) for event in events[n + 1 : n + 1 + doubt.best])
    flicks = {}
    for event in events:
        if isinstance(event, Struck | Touch | Crossing | AtPosts | Settled):
            flicks.setdefault(event.flick, []).append(type(event))
    assert flicks
    for kinds in flicks.values():
        assert (kinds[0], kinds[-1], kinds.count(Struck), kinds.count(Settled)) == (Struck, Settled, 1, 1)
