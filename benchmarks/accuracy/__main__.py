"""Marks the referee on simulated play: the fixed suite, or else the folders and takes that are given."""

import os

from referee.cli import keep_to_one_thread

keep_to_one_thread()
os.environ.setdefault("LP_NUM_THREADS", "0")

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy.clips import Clip, clips_in
from benchmarks.accuracy.examining import examine
from benchmarks.accuracy.figures import figures_of, parse_limits, shortfalls, table_of
from benchmarks.accuracy.marking import Marks
from benchmarks.accuracy.subject import Subject
from benchmarks.accuracy.suite import SUITE, unfilmed
from benchmarks.accuracy.takes import FedTake
from benchmarks.matchsim.timeline import timeline

Job = Callable[[], Sequence[Subject]]
"""Gives one table's subjects, playing and filming them first if need be."""


class Row(NamedTuple):
    """One subject's line of the report."""

    group: str
    game: str
    marks: Marks
    remarks: str


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="folders of labelled clips, single clips, or .take files")
    add(
        "--takes",
        type=float,
        default=0,
        metavar="MINUTES",
        help="play so many minutes, and mark them unfilmed",
    )
    add(
        "--look",
        default="",
        metavar="SWITCHES",
        help="how .take files are seen, such as 'camera=pi crowding'",
    )
    add(
        "--need", type=parse_limits, default={}, metavar="LIMITS", help="exit 1 unless, say, right=90,wrong=4"
    )
    add(
        "--timeline", action="store_true", help="print a passage's flicks and true calls beside the referee's"
    )
    add("--cache", type=Path, default=Path(__file__).parents[2] / ".accuracy_cache", metavar="DIR")
    add("--jobs", type=int, default=1, help="tables to work on at once")
    return parser


def _subjects_at(path: Path, cache: Path, look: str) -> Sequence[Subject]:
    if path.is_dir():
        return clips_in(path, cache)
    return [FedTake(path, cache, look.split()) if path.suffix == ".take" else Clip(path, cache)]


def _jobs(args: argparse.Namespace) -> list[Job]:
    jobs: list[Job] = [partial(_subjects_at, path, args.cache, args.look) for path in args.paths]
    jobs += [partial(fixture.fed, args.cache) for fixture in unfilmed(args.takes)]
    return jobs or [partial(fixture.filmed, args.cache) for fixture in SUITE]


def _work(job: Job, with_timeline: bool) -> list[Row]:
    rows = []
    for subject in job():
        result, title = examine(subject), f"{subject.group}/{subject.name}"
        notes = "; ".join(dict.fromkeys(result.marks.notes))
        remarks = f"{title}: {notes}\n" if notes else ""
        if with_timeline and "flicks" in (truth := subject.truth()):
            remarks = f"{title}\n{timeline(truth, result.calls)}\n{remarks}"
        rows.append(Row(subject.group, subject.measures()["game"], result.marks, remarks))
    return rows


def main() -> None:
    parser = _parser()
    args = parser.parse_args()
    if missing := [str(path) for path in args.paths if not path.exists()]:
        parser.error(f"there is no {', '.join(missing)}")
    tables: dict[str, Marks] = defaultdict(Marks)
    games: dict[str, Marks] = defaultdict(Marks)
    with ProcessPoolExecutor(args.jobs) as pool:
        for rows in pool.map(partial(_work, with_timeline=args.timeline), _jobs(args)):
            for row in rows:
                print(row.remarks, end="", flush=True)
                tables[row.group] += row.marks
                games[f"all {row.game}"] += row.marks
    if not tables:
        parser.error("there are no labelled clips there")
    totals = {**tables, **(games if len(games) > 1 else {}), "all": sum(games.values(), Marks())}
    figures = {name: figures_of(marks) for name, marks in totals.items()}
    print(table_of(figures))
    if unmet := shortfalls(figures["all"], args.need):
        sys.exit("\n".join(unmet))


if __name__ == "__main__":
    main()
