"""Adds up the marks of many matches, and holds them to the limits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from benchmarks.by_the_book.marking import doing_at, judge, mark
from benchmarks.by_the_book.match import Match
from benchmarks.by_the_book.playing import play
from benchmarks.by_the_book.spoiling import KINDS, harm_of, spoil
from benchmarks.by_the_book.timeline import describe
from referee.rules import Call

MOST_WRONG_CALLS_A_SPOILING = 1.0
FALSE_WHISTLE_SHARE = 0.05
"""A false whistle must follow fewer of the spoilings than this."""
ANY_KIND = "any"
_CLEAN = ("matches", "calls", "sure wrong", "never made", "questions", "wrong scores")
_SPOILT = ("runs", "wrong calls a run", "false whistle", "unasked wrong scores")


@dataclass(slots=True)
class Tally:
    """The counts so far, by rule set and by kind of spoiling."""

    clean: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    spoilt: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    faults: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Where each kind of fault was seen in unspoilt play."""
    harms: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Where each kind of fault was the first to follow a spoiling."""

    def add(self, rules: str, seed: int, spoilt: str | None = None) -> None:
        """Plays, judges and marks a match. With a kind of spoiling, or `ANY_KIND`, it is then done again."""
        match = play(rules, seed)
        marks = mark(match, judge(match, match.events()))
        counts = (1, len(marks.decisions), *map(len, (marks.wrong, marks.never_made, marks.questions)))
        self.clean[rules].update(dict(zip(_CLEAN, (*counts, not marks.is_score_right), strict=True)))
        for call in marks.wrong:
            self.faults[_fault(match, call)].append(_where(match, call.t))
        for doing, true in marks.never_made:
            self.faults[f"never made: {true.kind}, at {doing.incident}"].append(_where(match, doing.start_t))
        if not marks.is_score_right:
            self.faults["wrong score"].append(_where(match))
        if spoilt and (spoiling := spoil(match, None if spoilt == ANY_KIND else spoilt)):
            harm = harm_of(spoiling, marks, mark(match, judge(match, spoiling.events(match))))
            counts = (1, len(harm.wrong), harm.has_false_whistle, harm.has_unasked_score)
            for row in (rules, spoiling.kind):
                self.spoilt[row].update(dict(zip(_SPOILT, counts, strict=True)))
            where = _where(match, spoiling.start_t)
            if later := [call for call in harm.wrong if call.t > spoiling.end_t]:
                self.harms[f"{spoiling.kind}, then {_fault(match, later[0])}"].append(where)
            if harm.has_unasked_score:
                self.harms[f"{spoiling.kind}, then a wrong score and no question"].append(where)

    def shortfalls(self) -> list[str]:
        """The limits that are not met, over all the rule sets together."""
        clean, spoilt = _total(self.clean.values()), self._all_spoilt()
        runs, wrong, whistles, unasked = (spoilt[name] for name in _SPOILT)
        failures = {
            "sure wrong calls in unspoilt play": clean["sure wrong"],
            "wrong scores in unspoilt play": clean["wrong scores"],
            "too many wrong calls after a spoiling": wrong > MOST_WRONG_CALLS_A_SPOILING * runs,
            "too many false whistles after a spoiling": runs and whistles >= FALSE_WHISTLE_SHARE * runs,
            "wrong scores with no question after a spoiling": unasked,
        }
        return [name for name, failed in failures.items() if failed]

    def report(self, most_kinds: int) -> str:
        rows = {**self.clean, "all": _total(self.clean.values())}
        lines = _table(
            _CLEAN, {row: [f"{counts[name]:d}" for name in _CLEAN] for row, counts in rows.items()}
        )
        lines += _commonest(self.faults, most_kinds)
        if self.spoilt:
            rows = {row: self.spoilt[row] for row in (*self.clean, *KINDS) if row in self.spoilt}
            rows["all"] = self._all_spoilt()
            lines += ["", *_table(_SPOILT, {row: _spoilt_cells(counts) for row, counts in rows.items()})]
            lines += _commonest(self.harms, most_kinds)
        return "\n".join(lines)

    def _all_spoilt(self) -> Counter[str]:
        return _total(counts for row, counts in self.spoilt.items() if row in KINDS)


def _fault(match: Match, call: Call) -> str:
    return f"{describe(call)}, at {doing_at(match, call.t).incident}"


def _where(match: Match, t: float | None = None) -> str:
    return f"{match.rules} seed {match.seed}" + ("" if t is None else f" at {t:.0f} s")


def _total(counters: Iterable[Counter[str]]) -> Counter[str]:
    return sum(counters, Counter())


def _spoilt_cells(counts: Counter[str]) -> list[str]:
    runs, wrong, whistles, unasked = (counts[name] for name in _SPOILT)
    return [str(runs), f"{wrong / runs:.2f}", f"{whistles / runs:.1%}", f"{unasked:d}"]


def _table(headings: Sequence[str], rows: dict[str, list[str]]) -> list[str]:
    return [
        f"{name:17}" + "".join(cell.rjust(len(head) + 2) for cell, head in zip(cells, headings, strict=True))
        for name, cells in {"": list(headings), **rows}.items()
    ]


def _commonest(faults: dict[str, list[str]], most: int) -> list[str]:
    kinds = sorted(faults.items(), key=lambda fault: -len(fault[1]))[:most]
    return [""] * bool(kinds) + [f"{len(seen):6}  {kind} ({seen[0]})" for kind, seen in kinds]
