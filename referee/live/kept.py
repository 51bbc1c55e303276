"""The table and settings that the next match will use, as they are kept in the home folder."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from referee.errors import InputError
from referee.files import read_start, write_whole
from referee.live.home import Home
from referee.live.settings import Fixture, Tape, load_settings, save_settings
from referee.rules import rule_set
from referee.table.file import LARGEST_BYTES, parse_table
from referee.table.table import Table


class Calibrated(NamedTuple):
    table: Table
    file: bytes


class Kept:
    """Any thread may change it, and waits for the disk. Reading it never waits."""

    def __init__(self, home: Home, warn: Callable[[str], None]) -> None:
        self._home, self._warn, self._changing = home, warn, threading.RLock()
        self.settings = load_settings(home.settings)
        self.calibrated: Calibrated | None = None
        try:
            if home.table.exists():
                file = read_start(home.table, LARGEST_BYTES)
                self.calibrated = Calibrated(parse_table(file, home.table), file)
        except InputError as error:
            # A referee at boot has nobody to ask, and the page can calibrate again.
            warn(str(error))

    def use_table(self, calibrated: Calibrated, tape: Tape | None) -> None:
        with self._changing:
            write_whole(self._home.table, calibrated.file)
            fixture = self.settings.fixture
            if fixture.rules and rule_set(fixture.rules).game is not calibrated.table.game:
                fixture = Fixture(names=fixture.names, level=fixture.level)
            self.calibrated = calibrated
            self.change(tape=tape or self.settings.tape, fixture=fixture)

    def change(self, **changes: object) -> None:
        with self._changing:
            self.settings = self.settings.model_copy(update=changes)
            try:
                save_settings(self.settings, self._home.settings)
            except InputError as error:
                self._warn(str(error))
