"""Flicks that a hand hides in part or altogether, and the doubts that are left."""

import math
from dataclasses import replace

import pytest

from referee.events import Crossing, Doubt, Settled, Struck
from referee.events.event_detector import EventDetector
from referee.table.pieces import BALL
from referee.table.sighting import Motion, Seen
from tests.events.sightings import Cover, follow
from tests.staging.script import Script, piece
from tests.staging.telling import only, story


def test_a_flick_and_its_touch_that_are_wholly_hidden_are_told_from_where_the_pieces_end(eye):
    script = Script({"h9": (-40, 4), "ball": (0, 0)}, opening_s=1).flick("h9", to=(-10, 4)).rest(1.5)
    events = eye.events(script, cover=Cover(0.3, 1.6, (-150, 100)))
    assert story(events) == ["struck h9", "h9>ball", "settled"]
    assert only(Struck, events).t == pytest.approx(1, abs=0.4)


def test_a_hidden_miss_is_a_flick_that_may_have_been_a_carry(eye):
    script = Script({"h9": (-60, 30), "ball": (0, 0)}, opening_s=1).flick("h9", to=(-15, 30)).rest(1.5)
    events = eye.events(script, cover=Cover(0.3, 1.5, (-150, 100)))
    assert story(events) == ["struck h9", "settled"]
    doubt = only(Doubt, events)
    assert (doubt.best, story(doubt.runner_up)) == (2, ["placed h9"])
    assert 0.7 < doubt.probability < 0.99


def test_a_feint_does_not_date_the_flick(eye):
    script = Script({"h9": (-60, 0), "ball": (0, 0)}, opening_s=2.4).flick("h9", to=(20, 0)).rest()
    events = eye.events(script, cover=Cover(0.3, 2.7, (-150, -15)))
    assert only(Struck, events).t == pytest.approx(2.4, abs=0.1)


def test_a_figure_that_stays_hidden_is_taken_to_have_played_the_ball_in_front_of_it(eye):
    script = Script({"h9": (-40, 0), "a4": (90, 60), "ball": (0, 0)}).flick("h9", to=(0, 0)).rest(2.5)
    events = eye.events(script, hidden={"h9": (0.2, 99), "a4": (0.2, 99)})
    assert story(events) == ["struck h9", "h9>ball", "settled?"]


def test_and_when_it_comes_into_view_that_is_no_second_flick(eye):
    script = Script({"h9": (-40, 0), "ball": (0, 0)}).flick("h9", to=(0, 0)).rest(4)
    assert story(eye.events(script, hidden={"h9": (0.2, 3.5)})) == ["struck h9", "h9>ball", "settled?"]


def test_a_ball_that_stops_short_at_a_figure_touched_it_though_the_figure_stayed_put(eye):
    script = Script({"h9": (-60, 0), "ball": (0, 0), "a4": (75, 4)}).flick("h9", to=(0, 0)).rest()
    assert [contact.names for contact in script.contacts][:2] == [{"h9", "ball"}, {"ball", "a4"}]
    a4, sightings = piece("a4"), list(eye.sightings(script))
    unmoved = (replace(each, pieces={**each.pieces, a4: sightings[0].pieces[a4]}) for each in sightings)
    assert "ball>a4" in story(follow(unmoved))


def test_a_base_that_seems_to_shift_sideways_as_a_figure_passes_is_no_touch(eye):
    script = Script({"h9": (-80, 27), "a4": (0, 0), "ball": (0, 200)}).flick("h9", to=(90, 27)).rest()
    a4, sightings = piece("a4"), list(eye.sightings(script))
    stood = sightings[0].pieces[a4]
    pulled = replace(
        stood, position=replace(stood.position, at=stood.position.at._replace(y=1.5), sigma_mm=0.6)
    )
    shifted = (
        replace(each, pieces={**each.pieces, a4: pulled if each.t > 0.5 else stood}) for each in sightings
    )
    assert story(follow(shifted)) == ["struck h9", "settled"]


def test_a_figure_that_topples_made_its_flick_and_is_then_placed_not_flicked(eye):
    script = Script({"h9": (-60, 0), "ball": (0, 0)}).flick("h9", to=(30, 0)).rest(1)
    h9, lifted_t = piece("h9"), script.t
    script.carry("h9", (-40, 20)).rest()

    def toppled(sightings):
        lying = None
        for each in sightings:
            seen = each.pieces[h9]
            if 0.5 < each.t < lifted_t and seen.motion is Motion.STILL:
                lying = lying or Seen(replace(seen.position, sigma_mm=6), Motion.FALLEN, seen.since_t)
                each = replace(each, pieces={**each.pieces, h9: lying})
            yield each

    events = follow(toppled(eye.sightings(script, hidden={"h9": (lifted_t, lifted_t + 0.9)})))
    assert story(events) == ["struck h9", "h9>ball", "settled", "placed h9"]


def test_a_shot_that_is_never_seen_again_is_asked_about(eye):
    script = Script({"h9": (310, 0), "ball": (350, 0)}).flick("h9", to=(1600, 0)).wait(0.1).stop("h9").wait(3)
    sightings = list(eye.sightings(script, hidden={"ball": (0.4, 99)}))
    gone = replace(sightings[-1].pieces[BALL], vacated=True)
    events = follow(replace(s, pieces={**s.pieces, BALL: gone}) if s.t > 0.45 else s for s in sightings)
    assert not only(Crossing, events).margin_mm.sure
    assert not only(Settled, events).seen


def test_the_probabilities_that_are_weighed_add_up(eye):
    script = Script({"h9": (-60, 30), "ball": (0, 0)}, opening_s=1).flick("h9", to=(-15, 30)).rest(1.5)
    detector, totals = EventDetector(eye.table), []
    for sighting in eye.sightings(script, cover=Cover(0.3, 1.5, (-150, 100))):
        detector.follow(sighting)
        totals += [math.fsum(share for _, share in each.stories) for each in detector.weighings]
    assert totals
    assert all(0.95 < total < 1.001 for total in totals)


def test_a_flick_is_settled_though_its_figure_proves_never_to_have_moved(eye):
    script = Script({"h9": (-80, 0), "ball": (0, 0)}).flick("h9", to=(200, 0)).rest(3)
    h9, sightings = piece("h9"), list(eye.sightings(script))
    stood, detector = sightings[0].pieces[h9], EventDetector(eye.table)
    mended = (
        replace(each, pieces={**each.pieces, h9: stood}) if each.t > 0.68 else each for each in sightings
    )
    told = [event for sighting in mended for event in detector.follow(sighting)]
    assert only(Struck, told).flick == only(Settled, told).flick


def test_a_ball_that_was_off_the_table_for_a_while_is_placed_when_it_comes_back(eye):
    script = Script({"ball": (0, 0), "h9": (-200, 0)}).wait(4).carry("ball", (200, 100)).rest(1)
    sightings = list(eye.sightings(script, hidden={"ball": (0.3, 5.3)}))
    lifted = replace(sightings[len(sightings) // 2].pieces[BALL], vacated=True)

    def away(each):
        others = {known: seen for known, seen in each.pieces.items() if known != BALL}
        return replace(each, pieces=others if each.t > 3 else others | {BALL: lifted})

    assert story(follow(away(each) if 0.5 < each.t < 5.3 else each for each in sightings)) == ["placed ball"]


def test_a_touch_is_dated_before_the_ball_was_seen_to_have_moved_though_the_figure_shows_much_later(eye):
    script = Script({"h9": (-28, 6), "ball": (0, 0)}, opening_s=1).flick("h9", to=(-14, 6)).rest(2)
    events = eye.events(script, hidden={"ball": (0.95, 1.15), "h9": (0.95, 1.7)})
    assert story(events) == ["struck h9", "h9>ball", "settled"]
    assert only(Struck, events).t < 1.15


def test_a_figure_that_was_seen_in_its_place_after_the_ball_had_stopped_did_not_play_it(eye):
    script = Script({"h9": (-90, 0), "ball": (-30, 0)}).carry("ball", to=(0, 0)).rest(3)
    events = eye.events(
        script, hidden={"ball": (0.1, 1.6), "h9": (1.7, 99)}, cover=Cover(0.1, 1.6, (-60, 60))
    )
    assert "h9>ball" not in story(events)


@pytest.mark.parametrize(("hidden", "last"), [({}, "settled"), ({"ball": (0.9, 99)}, "settled?")])
def test_one_side_s_second_flick_running_is_in_doubt_while_the_ball_is_hidden(eye, hidden, last):
    script = Script({"a4": (200, 100), "a5": (200, -100), "ball": (0, 0)})
    script.flick("a4", to=(130, 100)).rest(1).flick("a5", to=(130, -100)).rest(1)
    assert story(eye.events(script, hidden=hidden)) == ["struck a4", "settled", "struck a5", last]


def test_a_figure_that_has_left_its_place_and_is_not_yet_found_may_be_anywhere(eye):
    script = (
        Script({"h9": (-40, 0), "h7": (100, 100), "ball": (0, 0)}, opening_s=1).flick("h9", to=(0, 0)).rest()
    )
    h7 = piece("h7")
    lifted = (
        replace(each, pieces={**each.pieces, h7: replace(each.pieces[h7], vacated=each.t > 0.4)})
        for each in eye.sightings(script, hidden={"h7": (0.3, 99)})
    )
    before = only(Struck, follow(lifted)).before
    assert before[h7].sigma_mm > 50 > 1 > before[BALL].sigma_mm


@pytest.mark.parametrize(("to", "touches"), [((160, 70), 2), ((500, 300), 1)])
def test_a_figure_that_plays_the_ball_and_is_flicked_again_before_it_is_seen_made_two_flicks(
    eye, to, touches
):
    script = Script({"h9": (-40, 0), "ball": (0, 0)}, opening_s=1).flick("h9", to=(-14, 0)).rest(0.5)
    again_t, nudged = script.t, script.poses(script.t)["ball"].z
    script.flick("h9", to=to).rest(1)
    events = eye.events(script, hidden={"h9": (0.5, again_t + 0.06)})
    played_from = [event.before[BALL].at.x for event in events if isinstance(event, Struck)]
    assert played_from == pytest.approx([0, nudged.real], abs=2)
    assert story(events).count("h9>ball") == len(script.contacts) == touches
