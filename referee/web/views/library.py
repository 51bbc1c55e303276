"""The library's matches, and the work that is in hand."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from referee.app.library import OUTSIDE
from referee.output.exports import EXPORTS
from referee.store.drafts import Scratch
from referee.store.head_to_head import head_to_head
from referee.store.jobs import Job
from referee.store.layout import RECORDINGS, fits_an_address
from referee.store.league import Season, league_tables, nights
from referee.store.summary import Result, Summary
from referee.store.uploads import Upload
from referee.web.views import View
from referee.web.wording import for_a_page


def library_view(summaries: Sequence[Summary], library: Path, is_live: bool) -> View:
    return {
        "is_live": is_live,
        "matches": [_match(each, library) for each in summaries if fits_an_address(each.name)],
        "head_to_head": [asdict(each) for each in head_to_head(s for s in summaries if s.name != OUTSIDE)],
        "exports": [
            {name: getattr(each, name) for name in ("name", "about", "file_name", "media_type", "is_slow")}
            for each in EXPORTS.values()
        ],
    }


def league_view(summaries: Sequence[Summary], season: Season) -> View:
    return {
        "tables": [asdict(each) for each in league_tables(summaries, season)],
        "nights": nights(summaries),
    }


def job_view(job: Job, library: Path) -> View:
    folder = library / f"{Scratch.UPLOAD}{job.subject}"
    plain = {
        name: getattr(job, name) for name in ("id", "kind", "subject", "state", "stage", "done", "match")
    }
    return {
        **plain,
        "warnings": [_reworded(words, folder) for words in job.warnings],
        "failure": job.failure and _reworded(job.failure, folder),
        "has_file": job.file is not None,
    }


def upload_view(upload: Upload) -> View:
    notes = upload.notes
    return {
        "id": upload.id,
        "videos": upload.video_names,
        "arrived_bytes": upload.arrived_bytes,
        "size_bytes": notes.size_bytes,
        "is_whole": upload.is_whole,
        "details": notes.details,
        "failure": notes.failure and _reworded(notes.failure, upload.folder),
        "has_picture": upload.refused_picture.is_file(),
    }


def _reworded(words: str, upload_folder: Path) -> str:
    """A job's message for a page. It names a video as the user knows it, and not by where it is kept."""
    place = re.escape(f"{upload_folder / RECORDINGS}{os.sep}") + r"\d+-"
    return for_a_page(re.sub(place, "", words), can_mark_corners=False)


def _match(summary: Summary, library: Path) -> View:
    plain = ("name", "size_bytes", "in_play", "has_film", "lacks_film", "counts")
    return {
        **{name: getattr(summary, name) for name in plain},
        "problem": summary.problem and for_a_page(summary.problem.replace(f"{library}{os.sep}", "")),
        "repeats": summary.repeats if fits_an_address(summary.repeats or "") else None,
        "when": summary.when.isoformat(),
        "is_outside": summary.name == OUTSIDE,
        "result": _result(summary.result) if summary.result else None,
    }


def _result(result: Result) -> View:
    tally, choices = result.shoot_out, result.choices
    return {
        "teams": {
            team: {
                **asdict(entrant),
                "points": result.score[team],
                "shoot_out": tally[team] if tally else None,
            }
            for team, entrant in result.teams.items()
        },
        "rules": choices.rules,
        "options": choices.options,
        "level": choices.level,
        **{
            name: getattr(result, name)
            for name in ("finished", "solo", "can_undo_end", "length_s", "calls", "open_questions")
        },
    }
