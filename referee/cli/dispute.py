"""`referee dispute save` and `referee dispute score`."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from referee.app.matches import team_in
from referee.cli.flags import LOST_HASH, is_a_folder, parse_time
from referee.cli.terminal import progress, say, say_json, warn
from referee.disputes.saving import own_verdict, players_verdict, save_dispute, save_missed
from referee.disputes.schema import LONGEST_NOTE, NOTHING, Assessment, PlayersVerdict
from referee.disputes.scoring import Mark, Scored, Unusable, bundles_in, score
from referee.errors import InputError
from referee.files import WouldReplaceError
from referee.match.history import History
from referee.rules import NOTICES, CallKind
from referee.store.repository import MatchRepository
from referee.table import Team

RIGHT = "right"
UNUSABLE = "unusable"

_STYLES = {Mark.RIGHT: "green", Mark.ASKED: "yellow", Mark.WRONG: "red", UNUSABLE: "red"}


def run_save(
    repository: MatchRepository,
    match: str,
    number: int | None,
    at: str | None,
    said: str | None,
    note: str,
    out: Path,
    force: bool,
) -> None:
    folder = repository.find_at_rest(match)
    if (number is None) == (at is None):
        hint = f" {LOST_HASH}" if number is None else ""
        raise InputError(
            f"Give either the number of a call, or --at TIME for something that drew no call.{hint}"
        )
    if len(note) > LONGEST_NOTE:
        raise InputError(f"--note has {len(note)} letters, and the limit is {LONGEST_NOTE}.")
    t = parse_time(at or "", "--at") if number is None else 0.0
    path = _bundle_path(out, f"dispute-at-{t:.0f}s" if number is None else f"dispute-call-{number}")
    if os.path.lexists(path) and not force:  # Even a bundle holds somebody's verdict.
        raise WouldReplaceError(f"{path} exists already")
    history = repository.history(folder)
    # An argument may hold bytes that are not letters.
    verdict = _verdict(history, number, said).model_copy(
        update={"note": note.encode(errors="replace").decode()}
    )
    with progress("Cutting the clip, and refereeing it"):
        if number is None:
            dispute = save_missed(folder, history, t, verdict, path)
        else:
            dispute = save_dispute(folder, history, number, verdict, path)
    say(f"Saved {path} ({path.stat().st_size / 1e6:.1f} MB).")
    say(f"The referee said {_calls(dispute.in_match)}. Your verdict is {_award(verdict.call, verdict.team)}.")
    if others := dispute.in_match.undisputed:
        say(f"Not in dispute: {_calls(Assessment(calls=others))}. To dispute a call, give its number.")
    if not dispute.is_reproduced:
        warn(f"On the clip alone the referee says {_calls(dispute.on_clip)}. It still tests your verdict.")
    say("Unzip it and watch clip.mp4 before you share it. CONTRIBUTING.md says how to send it.")


def run_score(folder: Path, as_json: bool) -> bool:
    """Prints each bundle's mark, and says whether none was wrong."""
    paths, results = bundles_in(folder), []
    with progress("Scoring") as move_bar:
        for path in paths:
            results.append(score(path))
            move_bar(len(results) / len(paths))
    counts = Counter(each.mark if isinstance(each, Scored) else UNUSABLE for each in results)
    totals = {str(mark): counts[mark] for mark in _STYLES}
    totals["changed"] = sum(isinstance(each, Scored) and each.has_changed for each in results)
    if as_json:
        say_json({"disputes": list(map(_described, results)), "totals": totals})
    else:
        _say_table(results)
        say(", ".join(f"{count} {name}" for name, count in totals.items()), " since saving.")
    if counts[UNUSABLE] == len(results):
        raise InputError(f"Nothing in {folder} could be scored.")
    return not counts[Mark.WRONG]


def _bundle_path(out: Path, stem: str) -> Path:
    """Where to save. A name that the user did not choose never replaces a file."""
    if is_a_folder(out):
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        return next(path for name in names if not os.path.lexists(path := out / f"{name}.zip"))
    if out.suffix.lower() != ".zip":
        raise InputError(f"--out must be a folder that exists, or a name that ends in .zip, not {out}.")
    return out


def _verdict(history: History, number: int | None, said: str | None) -> PlayersVerdict:
    if said is None:
        if verdict := None if number is None else players_verdict(history, number):
            return verdict
        raise InputError("Say what the call should have been: --verdict KIND:TEAM, nothing or right.")
    kind, _, side = (word.strip() for word in said.casefold().partition(":"))
    kind = re.sub(r"[ -]", "_", kind)
    if kind in (RIGHT, NOTHING) and not side:
        return (
            own_verdict(history, number)
            if kind == RIGHT and number is not None
            else PlayersVerdict(call=NOTHING)
        )
    kinds = [each for each in CallKind if each not in NOTICES]
    if kind not in kinds:
        raise InputError(
            f"--verdict must be {NOTHING}, {RIGHT} or KIND:TEAM, not '{said}'. "
            f"The kinds are {', '.join(kinds)}."
        )
    return PlayersVerdict(call=CallKind(kind), team=team_in(history, side) if side else None)


def _award(kind: str, team: Team | None) -> str:
    return f"{kind}:{team}" if team and kind != NOTHING else kind


def _calls(found: Assessment) -> str:
    return (
        " then ".join(_award(each.call, each.team) + "?" * (not each.sure) for each in found.calls) or NOTHING
    )


def _described(result: Scored | Unusable) -> dict[str, object]:
    if isinstance(result, Unusable):
        return {"name": result.path.name, "mark": UNUSABLE, "why": result.why}
    return {
        "name": result.path.name,
        "mark": result.mark,
        "mark_when_saved": result.mark_when_saved,
        "changed": result.has_changed,
        "today": result.today.model_dump(mode="json"),
        **result.dispute.model_dump(mode="json", exclude={"case"}),
    }


def _say_table(results: Sequence[Scored | Unusable]) -> None:
    rows = [("Bundle", "Verdict", "Referee")] + [
        (_plain(each.path.name), "", "")
        if isinstance(each, Unusable)
        else (
            _plain(each.path.name),
            _award(each.dispute.verdict.call, each.dispute.verdict.team),
            _calls(each.today),
        )
        for each in results
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    heading, *lines = ("  ".join(map(str.ljust, row, widths)) + "  " for row in rows)
    say((f"{heading}Mark", "bold"))
    for line, result in zip(lines, results, strict=True):
        if isinstance(result, Unusable):
            say(line, (UNUSABLE, _STYLES[UNUSABLE]))
            say(f"  {_plain(result.why)}")
            continue
        say(line, (result.mark, _STYLES[result.mark]))
        if result.has_changed:
            say(f"  Changed: when saved it was {_calls(result.dispute.on_clip)}, {result.mark_when_saved}.")
        if result.mark is not Mark.RIGHT and result.dispute.verdict.note:
            say(f"  Note: {_plain(result.dispute.verdict.note)}")


def _plain(text: str) -> str:
    """A stranger's words, on one line and with nothing in them that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
