"""`referee say-name`."""

from pathlib import Path

from referee.cli.terminal import progress, say
from referee.errors import InputError
from referee.hardware.voice import record_name
from referee.match.scoresheet import LONGEST_NAME
from referee.store.settings import Home


def run_say_name(name: str, model: Path, home: Home) -> None:
    if len(name := name.strip()) > LONGEST_NAME:
        raise InputError(f"A team's name may have {LONGEST_NAME} letters at most.")
    with progress("Recording"):
        path = record_name(name, model, home.spoken_names)
    say(f"A team called {name} will now be named aloud. The recording is {path}")
