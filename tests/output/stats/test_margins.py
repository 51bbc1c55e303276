from collections import Counter

import pytest

from referee.output.stats.margins import margin_of
from referee.rules import CallKind, Reason
from referee.rules.rule_sets import RULE_SETS
from referee.table.geometry import Measured
from tests.output.recorded import football, history_of, rugby, simulated
from tests.rules import notation


def last_margin(match):
    history = history_of(match)
    margin = margin_of(history, history.calls[-1].call)
    return margin and (round(margin.value, 2), round(margin.sigma, 2))


def test_a_ball_out_is_as_uncertain_as_the_ball():
    assert last_margin(football().flick("h9", "ball", ball=(50, 415))) == (5, 0.5)


def test_a_gap_is_as_uncertain_as_both_its_ends():
    assert last_margin(rugby("loose:home").flick("h9", "ball", ball=(80, 0), h9=(0, 0))) == (9.2, 0.71)


def test_a_kick_is_as_uncertain_as_whichever_of_width_and_height_decided_it():
    def conversion(inside_mm, above_mm):
        return rugby("conversion:home", ball=(250, 0)).strike("ball").at_posts(inside_mm, above_mm)

    assert last_margin(conversion(3, 40)) == (3, 1)
    assert last_margin(conversion(30, 12)) == (12, 5)


def test_a_call_that_no_length_decided_has_none():
    assert last_margin(football().flick("h9", "ball", "ball>a4", ball=(80, 40))) is None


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


def test_in_simulated_matches_it_is_the_judges_own_measurement(uneven_sigmas, judged_by):
    histories = [history_of(simulated(seed, 70, meddling=0)) for seed in range(len(RULE_SETS))]
    judges = set(judged_by)
    margins = [
        (each.call, margin_of(history, each.call))
        for history in histories
        for each in history.calls
        if each.call.margin_mm is not None and each.call.kind is not CallKind.ADVICE
    ]
    assert all(margin for _, margin in margins)
    # A miss is sure if the ball never stirred, however near the figure came.
    decided = [(call, margin) for call, margin in margins if call.reason is not Reason.MISSED]
    assert {(round(margin.value, 6), round(margin.sigma, 6)) for _, margin in decided} <= judges
    agreement = Counter((call.sure, margin.sure) for call, margin in decided)
    assert agreement[True, False] == 0
    # A call can also be unsure of a touch, with a plain margin.
    assert agreement[False, True] <= 2 < agreement[False, False] < agreement[True, True]
