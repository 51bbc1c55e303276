"""`referee replay`."""

from pathlib import Path

from referee.app.overwriting import check_calls_may_go
from referee.cli.review import say_call, say_clock, say_score, warn_if_judged_differently
from referee.cli.terminal import say, warn
from referee.errors import InputError
from referee.files import write_whole
from referee.output.logs import call_lines
from referee.store.layout import CALLS, RECORD
from referee.store.record import read_record


def run_replay(path: Path, out: Path | None, force: bool) -> None:
    if path.is_dir():
        path /= RECORD
    if out and (out / CALLS).resolve() == path.resolve():
        raise InputError(f"Writing {out / CALLS} would replace the record. Choose another folder for --out.")
    history = read_record(path, warn)
    if out:
        if not force:
            check_calls_may_go(out, history)
        write_whole(out / CALLS, call_lines(history.stored))
    for call in history.stored:
        say_call(*call)
    warn_if_judged_differently(history)
    if out:
        say(f"Saved {CALLS} in {out}")
    say_clock(history.state, history.end_t)
    say_score(history.state, history.names)
