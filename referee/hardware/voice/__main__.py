"""For maintainers: `python -m referee.hardware.voice MODEL.onnx` brings the recordings up to date."""

from pathlib import Path

import typer

from referee.errors import InputError
from referee.hardware.voice.clips import RECORDINGS, SUFFIX, phrase_file
from referee.hardware.voice.studio import Studio
from referee.output.speech.phrases import PHRASES


def record_missing(model: Path) -> None:
    """Record each phrase that has no file, and delete each file that has no phrase."""
    wanted = {RECORDINGS / phrase_file(phrase): phrase for phrase in sorted(PHRASES)}
    try:
        studio = Studio(model)
        for path, phrase in wanted.items():
            if not path.exists():
                studio.record(phrase, path)
                typer.echo(f"Recorded {path.name}")
    except InputError as error:
        raise SystemExit(str(error)) from error
    for path in set(RECORDINGS.glob(f"*{SUFFIX}")) - set(wanted):
        path.unlink()
        typer.echo(f"Deleted {path.name}")


if __name__ == "__main__":
    typer.run(record_missing)
