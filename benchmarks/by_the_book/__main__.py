"""Marks the referee on whole matches that are played by the book. Exits 1 if a limit is not met."""

import argparse
import sys
from collections.abc import Sequence

from benchmarks.by_the_book.marking import judge, mark
from benchmarks.by_the_book.playing import PLAYERS, play
from benchmarks.by_the_book.spoiling import KINDS, spoil
from benchmarks.by_the_book.tally import ANY_KIND, Tally
from benchmarks.by_the_book.timeline import timeline


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    asked = parser.parse_args(arguments)
    if asked.timeline is not None:
        if not asked.rules:
            parser.error("--timeline needs --rules")
        match = play(asked.rules, asked.timeline)
        spoiling = spoil(match, None if asked.spoilt == ANY_KIND else asked.spoilt) if asked.spoilt else None
        if asked.spoilt and not spoiling:
            parser.error(f"that match has no moment for a {asked.spoilt}")
        events = spoiling.events(match) if spoiling else match.events()
        print(timeline(match, mark(match, judge(match, events)), spoiling))
        return 0
    if asked.matches < 1:
        parser.error("--matches must be at least 1")
    tally, names = Tally(), [asked.rules] if asked.rules else list(PLAYERS)
    for n in range(asked.matches):
        rules, seed = names[n % len(names)], asked.first_seed + n // len(names)
        try:
            tally.add(rules, seed, asked.spoilt)
        except Exception as error:
            error.add_note(f"It happened in {rules}, seed {seed}.")
            raise
    print(tally.report(asked.kinds))
    shortfalls = tally.shortfalls()
    print(f"\nNot met: {'; '.join(shortfalls)}." if shortfalls else "\nEvery limit is met.")
    return int(bool(shortfalls))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.by_the_book", description=__doc__)
    add = parser.add_argument
    add("--matches", type=int, default=50, metavar="N", help="how many in all, shared among the rule sets")
    add("--first-seed", type=int, default=0, metavar="N", help="each rule set's seeds count up from this")
    add("--rules", choices=list(PLAYERS), help="play only this rule set")
    add(
        "--spoilt",
        nargs="?",
        const=ANY_KIND,
        choices=[ANY_KIND, *KINDS],
        help="judge each match again, with one event lost or invented",
    )
    add("--kinds", type=int, default=20, metavar="N", help="how many of the commonest faults to list")
    add("--timeline", type=int, metavar="SEED", help="print one match's doings beside the referee's calls")
    return parser


if __name__ == "__main__":
    sys.exit(main())
