"""What players do with a stored match, alike by the command, the page and the Python API.

Each changes the repository, and then writes the folder's calls, clips and report to agree with it.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from referee.app.overwriting import check_judgement_may_go
from referee.errors import InputError
from referee.files import check_may_replace, write_whole
from referee.match.corrections import rejudge
from referee.match.history import History
from referee.output.exports import EXPORTS, export
from referee.output.logs import call_lines
from referee.output.media import reel_from
from referee.output.pictures.canvas import warn_of_missing_letters
from referee.output.publish import publish, publish_draft
from referee.progress import Listener, Progress, unwatched
from referee.rules import Choices, Input
from referee.store.database import check_replaceable
from referee.store.drafts import replacing, share, writing_to
from referee.store.layout import CALLS, RECORD, REPORT, TRACKS, is_report
from referee.store.record import save_record
from referee.store.recordings import hand_over, save_sources, sources_of, unfilmed
from referee.store.reel import read_reel
from referee.store.repository import MatchRepository, is_spoken_for, renamed
from referee.store.transcript import Transcript
from referee.table import Team
from referee.video.footage import Footage

Writer = Callable[[MatchRepository, Path], None]
"""`write_report`, or a way to have that done elsewhere."""


def write_report(repository: MatchRepository, folder: Path, progress: Progress = unwatched) -> None:
    """Brings the folder's calls, clips and report up to date.

    Clips take a while, so it starts again if a correction came meanwhile, which it would otherwise hide.
    """
    written = None
    while (history := repository.history(folder)).edition != written:
        publish(folder, history, progress)
        written = history.edition


def correct(
    repository: MatchRepository,
    folder: Path,
    said: Input,
    revision: int | None = None,
    write: Writer = write_report,
) -> History:
    """Overrules or restores a call, sets the score, adds a missed one, or ends the match."""
    return _shown(repository, folder, repository.correct(folder, said, revision), write)


def rename(
    repository: MatchRepository, folder: Path, team: Team, name: str, write: Writer = write_report
) -> History:
    """Gives one of a match's teams another name. An empty one is its colour."""
    return _shown(
        repository, folder, repository.amend(folder, renamed(repository.history(folder), team, name)), write
    )


def choose(repository: MatchRepository, folder: Path) -> History:
    """Makes this judgement of a match the one that counts in the library."""
    return repository.amend(folder, repository.chosen(repository.history(folder).heading))


def team_in(history: History, typed: str) -> Team:
    """The team that is meant by its name, or by home or away."""
    teams = {name.casefold(): team for team, name in history.names.items()} | {team: team for team in Team}
    if (team := teams.get(typed.strip().casefold())) is None:
        raise InputError(f"The team must be one of {', '.join(teams)}, not '{typed}'.")
    return team


def judge_again(
    repository: MatchRepository, folder: Path, choices: Choices, out: Path, force: bool = False
) -> History:
    """Makes a new match in `out`, which shares the film and pictures. The first is left as it is."""
    if out.resolve() == folder.resolve():
        raise InputError(f"Judging again makes a new match, so it needs another folder than {folder}.")
    history = repository.history(folder)
    check_replaceable(out / RECORD)
    if not force:
        check_judgement_may_go(out, history)
    transcript = Transcript.begin(replace(history.heading, choices=choices))
    left_out = rejudge(history, transcript.umpire)
    again = transcript.history()
    with replacing(out) as draft:
        save_record(transcript, draft / RECORD)
        share(folder, draft, [TRACKS, *read_reel(folder).files])
        save_sources(sources_of(folder), draft, out)
        publish_draft(draft, out, again, repository.warn)
    _hand_over_videos(repository, out)
    if left_out:
        repository.warn(f"{left_out} of the calls that were overruled would not be made under these rules.")
    return again


def add(repository: MatchRepository, folder: Path) -> str:
    """Copies a match folder into the library, and gives its name there."""
    history = repository.history(folder)
    with repository.draft() as draft:
        repository.copy(folder, draft)
        publish(draft, history)
        return repository.admit(draft)


def make_film(repository: MatchRepository, folder: Path, listener: Listener) -> None:
    """Gives a live match the film and pictures that a review makes as it goes. This reads all its video."""
    history = repository.history(folder)
    for source in unfilmed(folder):
        with Footage(source.paths, source.reading) as footage, listener.stage("Making the film") as progress:
            reel_from(footage, source.offset_s, folder, history, progress)
    with listener.stage("Cutting clips") as progress:
        write_report(repository, folder, progress)


def write_export(
    repository: MatchRepository, folder: Path, kind: str, out: Path, listener: Listener, force: bool = False
) -> None:
    """Writes one of `EXPORTS`. The slow ones have video in them, so a live match is given its film first."""
    if is_spoken_for(out, folder):
        raise InputError(f"{out} is one of a match's own files. Choose another name.")
    if not force:
        check_may_replace(out, f"an export of that kind ({kind})", EXPORTS[kind].is_at)
    if EXPORTS[kind].is_slow and unfilmed(folder):
        make_film(repository, folder, listener)
    history = repository.history(folder)
    if EXPORTS[kind].is_video:
        warn_of_missing_letters(history.names, history.table, listener.warn)
    with listener.stage("Exporting") as progress:
        export(kind, folder, history, out, progress)


def _hand_over_videos(repository: MatchRepository, out: Path) -> None:
    """Gives a match outside the library its own videos. Deleting does that only for those inside."""
    if out.resolve().parent != repository.path.resolve():
        try:
            with writing_to(out):
                for name in repository.names():
                    hand_over(repository.path / name, out)
        except InputError as error:
            repository.warn(f"{out} has no video of its own, so it needs the first match's. {error}")


def _shown(repository: MatchRepository, folder: Path, changed: History, write: Writer) -> History:
    """Brings a folder's other files up to a change that has been stored, or warns that they are not."""
    try:
        if is_report(folder / REPORT):
            write(repository, folder)
        else:
            write_whole(folder / CALLS, call_lines(changed.stored))
    except InputError as error:
        repository.warn(f"The correction is kept, but the folder's other files may not show it. {error}")
    return changed
