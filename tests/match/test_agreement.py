"""Seeded matches full of meddling: undo is exact, and everything that shows a score shows the same one.

REFEREE_SEEDS=500 pytest tests/match/test_agreement.py
"""

import json
import os
import re
from dataclasses import replace
from datetime import datetime

import pytest

from referee.output.exports import text
from referee.output.exports.screen import Titling
from referee.output.report import report_page
from referee.output.report.result import tally
from referee.rules import CallKind, InputKind, Reason, Score, Trait
from referee.rules.engine.periods import is_over, winner
from referee.store.head_to_head import head_to_head
from referee.store.reel import Reel
from referee.store.summary import Result, Summary
from referee.store.transcript import Transcript
from referee.table.pieces import Team
from tests.output.recorded import history_of, simulated

SEEDS = range(int(os.environ.get("REFEREE_SEEDS", "10")))
ACTIONS = [kind for kind in InputKind if kind is not InputKind.UNDO]
MENDS = [
    "other_team",
    "play_on",
    "restore",
    "score",
    "both_scores",
    "missed_score",
    "award",
    "pause",
    "resume",
]


def act(players) -> bool:
    """One action at random. Gives False if it was refused."""
    dice, log = players.dice, players.umpire.log
    kind = InputKind(dice.choice(dice.choice([ACTIONS, MENDS, MENDS])))
    if kind in (InputKind.RED_CARD, InputKind.END_MATCH) and dice.random() < 0.7:
        return False
    numbers = [each.number for each in log.standing if each.call.points or each.call.amends] or [1]
    said = players.input(
        kind,
        dice.choice(list(Team)),
        call=dice.choice([None, dice.choice(numbers)]),
        award=dice.choice(list(players.state.rules.points)),
        points=dice.randrange(10),
        score=(dice.randrange(10), dice.randrange(10)),
        when_s=dice.uniform(0, players.t),
        clock_s=dice.uniform(0, 30),
    )
    made = players.umpire.take(said, players.t)
    return not (
        made and made[-1].call.kind is CallKind.ADVICE and not made[-1].silent and not made[0].withdraws
    )


def as_it_stands(players):
    calls = [(each.call, each.swing) for each in players.umpire.log.standing]
    verdicts = {ruling_id: said for ruling_id, said in players.state.verdicts.items() if said}
    return replace(players.state, verdicts=verdicts), [
        (replace(call, evidence=None), swing) for call, swing in calls
    ]


def restart(players):
    """As after a power cut: all that is left is the record."""
    transcript = Transcript({section: list(rows) for section, rows in players.umpire.writer.rows.items()})
    assert transcript.found.differs_from is None
    players.umpire = transcript.umpire
    players.umpire.reopen(players.t)


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_is_exact_and_every_score_agrees(seed):
    players = simulated(seed, 1, meddling=0, loss=0)
    dice, undone = players.dice, 0
    for _ in range(40):
        players.take_a_turn()
        befores = []
        for _ in range(dice.choice([0, 1, 1, 2, 4])):
            before, is_holding = as_it_stands(players), players.umpire.log.is_holding_back
            if act(players):
                befores = [] if is_holding else [*befores, before]
            elif as_it_stands(players)[0] != before[0]:
                befores = []
        while befores and dice.random() < 0.5:
            (state, calls), (now, standing) = befores.pop(), as_it_stands(players.say("undo"))
            assert now == state
            assert taken(standing) == taken(calls)
            undone += 1
        if dice.random() < 0.04:
            restart(players)
    players.umpire.finish(players.t)
    assert undone
    check_all_agree(players)


def taken(calls):
    """Without refusals, or whistles, of which only the last must be true."""
    return [
        (replace(call, amends=None), swing)
        for call, swing in calls
        if call.reason is not Reason.NOT_ALLOWED and not call.kind.has(Trait.ENDS_PERIOD)
    ]


def check_all_agree(players):
    board, history = players.state, history_of(players)
    result = Result.of(history)
    shown = {
        "record": history.score,
        "list of calls": next(each.after.score for each in reversed(history.calls) if each.after),
        "calls export": Score(**json.loads(text.calls_json(history))["score"]),
        "statistics": Score(**json.loads(text.statistics_json(history))["score"]),
        "video": Titling(history, history.names).at(history.end_t).score,
        "library": result.score,
    }
    assert shown == dict.fromkeys(shown, board.score)
    assert tally(board.score) in re.search("<title>.*</title>", report_page(history, Reel()))[0]
    assert (result.finished, result.winner) == (is_over(board), winner(board))
    [rivalry] = head_to_head([Summary("match", datetime.now(), 0, result)], history.names[Team.HOME])
    counted = board.score if result.finished else Score()
    assert (rivalry.scored, rivalry.conceded) == (counted.home, counted.away)
    if result.finished:
        *_, last = (
            each.call for each in history.calls if each.stands and each.call.kind.has(Trait.ENDS_PERIOD)
        )
        assert (last.kind, last.team) == (CallKind.FULL_TIME, result.winner)
