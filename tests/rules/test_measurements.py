"""A call's figure, words, clause and picture are all about the one thing that was measured."""

import math
import re
from collections import Counter

import pytest

from referee.output.pictures.exhibit import subjects, where_measured
from referee.output.report.diagram import diagram_of
from referee.output.wording import millimetres
from referee.rules import BallAndLine, CallKind, Gap, Landmark, LineAcross, Reason, in_words
from referee.rules.rule_sets import RULE_SETS
from referee.rules.wording import length_in_words
from referee.table import Measured
from tests.rules import notation
from tests.rules.notation import NAMES, football, piece, rugby
from tests.rules.players import Players

OVER_A_BOUNDARY = {Landmark.TOUCHLINE, Landmark.GOAL_LINE, Landmark.DEAD_BALL_LINE}
MEASURED_FROM = {
    Reason.IN_THE_NET: {Landmark.GOAL_LINE, Landmark.POST, Landmark.BAR},
    Reason.TOO_FAR_OUT: {Landmark.SHOOTING_LINE, Landmark.HALFWAY},
    Reason.OVER_THE_BAR: {Landmark.BAR},
    Reason.BALL_OUT: OVER_A_BOUNDARY,
    Reason.BALL_DEAD: OVER_A_BOUNDARY,
    Reason.FORWARD_PASS: {Landmark.BALL_START},
    Reason.KNOCK_ON: {Landmark.FIGURE},
    Reason.MISSED: {Landmark.BALL},
    Reason.LOW: {Landmark.BAR},
}


def measured(match):
    """The last call's measurement: what from, what to, its length and its sigma."""
    measurement = match.last.measurement
    return *measurement.between, round(measurement.length_mm.value, 2), round(measurement.length_mm.sigma, 2)


def shot(from_x=400, **more):
    return football(ball=(from_x, 0), h9=(from_x - 30, 0), **more)


def test_a_ball_out_is_measured_from_the_touchline():
    match = football().flick("h9", "ball", ball=(50, 415))
    assert measured(match) == ("touchline", "ball_furthest", 5, 0.5)
    assert match.last.measurement.ends == ((50, 400), (50, 405))


def test_a_goal_shows_the_goal_line_or_the_post_however_near_the_shooting_line_it_was_struck():
    assert measured(shot(314).flick("h9", "ball", ball=(616, 0))) == ("goal_line", "ball_furthest", 6, 0.5)
    match = shot(314)
    match.flick("h9", "ball", ball=(640, match.state.pitch.goal_width_mm / 2 - 12))
    assert (match.calls, measured(match)) == (["F21 goal home"], ("post", "ball_centre", 12, 0.5))
    assert match.last.evidence.frame_t == match.last.t


def test_a_question_cites_and_shows_what_is_in_doubt():
    match = shot(310.4).flick("h9", "ball", ball=(640, 0))
    assert (match.calls, measured(match)) == (["F22 goal home?"], ("shooting_line", "ball", 0.4, 0.5))
    assert match.say("yes").standing == ["F22 goal_kick away"]
    match = shot()
    match.flick("h9", "ball", ball=(640, match.state.pitch.goal_width_mm / 2 + 0.4))
    assert (match.calls, measured(match)) == (["F21 goal_kick away?"], ("post", "ball_centre", 0.4, 0.5))


def test_a_shot_over_the_bar_is_measured_from_the_bar():
    match = shot()
    match.flick("h9", "ball", ball=(640, 0), height=Measured(match.state.pitch.bar_height_mm + 10, 3))
    assert measured(match) == ("bar", "ball_centre", 20, 3)


def test_offside_is_by_the_attackers_lead_and_not_by_a_defenders_distance_from_the_shooting_line():
    match = football(h7=(400, 100), a4=(287, 200)).flick("h9", "ball", ball=(100, 0))
    assert match.words.startswith("Offside by 110 mm.")
    assert (match.last.measurement.piece, measured(match)[:2]) == (piece("h7"), ("shooting_line", "figure"))


def test_a_gap_is_as_uncertain_as_both_its_ends():
    match = rugby("loose:home").flick("h9", "ball", ball=(80, 0), h9=(0, 0))
    assert (measured(match), match.last.measurement.ends) == (
        ("figure", "ball", 60, 0.71),
        ((10, 0), (70, 0)),
    )


def test_a_try_that_the_goal_line_denies_does_not_give_the_gap():
    match = rugby("loose:home", ball=(530, 0), h9=(450, 0)).flick("h9", "ball", ball=(540, 0), h9=(500, 0))
    assert (match.calls, match.last.gap_mm) == (["R33 loose_ball away"], 20)
    assert (measured(match)[:2], "gap" in match.words) == (("goal_line", "figure"), False)


def test_a_kick_is_measured_by_whichever_of_width_and_height_decided_it():
    def conversion(inside_mm, above_mm):
        return rugby("conversion:home", ball=(250, 0)).strike("ball").at_posts(inside_mm, above_mm)

    assert measured(conversion(3, 40)) == ("post", "ball_centre", 3, 1)
    assert measured(conversion(30, 12)) == ("bar", "ball_centre", 12, 5)


def test_a_call_that_no_length_decided_has_none():
    assert football().flick("h9", "ball", "ball>a4", ball=(80, 40)).last.measurement is None
    assert football().flick("h9", "ball", ball=(50, 415)).say("other_team").last.measurement is None


@pytest.fixture
def uneven_sigmas(monkeypatch):
    """The notation measures every piece equally well, which would let a wrong piece's sigma pass."""
    move = notation.Match.move

    def move_unevenly(match, **spots):
        monkeypatch.setattr(notation, "SIGMA_MM", 0.3 + match.t * 997 % 6)
        return move(match, **spots)

    monkeypatch.setattr(notation.Match, "move", move_unevenly)


@pytest.fixture
def judged_by(monkeypatch):
    """Every measurement that a judge asks to be sure of."""
    asked, sure = set(), Measured.sure.fget

    def noting(measured):
        asked.add((round(abs(measured.value), 6), round(measured.sigma, 6)))
        return sure(measured)

    monkeypatch.setattr(Measured, "sure", property(noting))
    return asked


def check_it_shows_its_figure(call, pitch):
    measurement, mark, layout = call.measurement, call.evidence.mark, call.evidence.layout
    figure_mm, (start, end) = call.gap_mm if isinstance(mark, Gap) else call.margin_mm, measurement.ends
    assert measurement.length_mm.value == pytest.approx(figure_mm)
    assert math.dist(start, end) == pytest.approx(0 if measurement.is_height else abs(figure_mm))
    assert set(re.findall(r"[\d.]+ mm", in_words(call, NAMES))) <= {length_in_words(figure_mm)}
    assert f">{millimetres(figure_mm)}" in diagram_of(call, pitch)
    assert measurement.between[0] in MEASURED_FROM.get(call.reason, Landmark)
    if isinstance(mark, LineAcross):
        assert start.x == pytest.approx(mark.x_mm)
    elif isinstance(mark, BallAndLine) and Landmark.BALL_CENTRE not in measurement.between:
        assert abs(start[mark.line.axis] - mark.line.middle_at(start)) == pytest.approx(
            mark.line.width_mm / 2
        )
    if position := where_measured(call, layout) or layout.get(measurement.piece):
        assert measurement.piece in subjects(call.evidence)
        off_mm = math.dist(start if isinstance(mark, Gap) else end, position.at)
        assert min(off_mm, abs(off_mm - position.outline.mean_radius_mm)) <= 1, "it ends on the piece"


def test_in_simulated_matches_every_figure_is_the_judges_own_and_the_one_drawn(uneven_sigmas, judged_by):
    calls = []
    for seed in range(3 * len(RULE_SETS)):
        players = Players(seed, meddling=0)
        for _ in range(70):
            players.take_a_turn()
        for call in (decision.call for decision in players.decisions):
            if call.margin_mm is not None or call.gap_mm is not None:
                check_it_shows_its_figure(call, players.state.pitch)
                calls.append(call)
    assert len({call.measurement.between for call in calls}) >= 12
    # A miss is sure if the ball never stirred, however near the figure came. Advice goes by eye.
    judges = set(judged_by)
    decided = [
        (call, Measured(call.margin_mm, call.measurement.length_mm.sigma))
        for call in calls
        if call.reason is not Reason.MISSED and call.kind is not CallKind.ADVICE
    ]
    assert {(round(margin.value, 6), round(margin.sigma, 6)) for _, margin in decided} <= judges
    agreement = Counter((call.sure, margin.sure) for call, margin in decided)
    assert agreement[True, False] == 0
    # A call can also be unsure of a touch, with a plain margin. That is two at most for each set of matches.
    assert agreement[False, True] <= 2 * 3 < agreement[False, False] < agreement[True, True]
