"""Runs the referee's stages on a subject, and marks what comes out."""

from dataclasses import dataclass

from benchmarks.accuracy.marking import Marks, mark_calls, mark_failure, mark_positions, worst
from benchmarks.accuracy.stages import calls_of, events_of, tracks_of
from benchmarks.accuracy.subject import Subject
from benchmarks.matchsim.log import Entry
from referee.errors import InputError


@dataclass(frozen=True)
class Result:
    """The calls that the referee made on a subject, and their marks."""

    marks: Marks
    calls: list[Entry]


def examine(subject: Subject) -> Result:
    truth = subject.truth()
    try:
        followed = events_of(subject)
        calls = calls_of(subject, followed)
    except InputError as error:
        marks, calls = mark_failure(truth, str(error)), []
    else:
        positions = mark_positions(truth, tracks_of(subject), subject.measures())
        marks = mark_calls(truth, calls) + positions + Marks(seconds=followed.seconds)
    if not subject.is_passage:
        marks.verdicts = [worst(marks.verdicts)]
    return Result(marks, calls)
