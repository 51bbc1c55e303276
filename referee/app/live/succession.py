"""Which match is at the table: beginning one, taking up the last, and putting away those that are done."""

import time

from referee.app.live.filming import Filming
from referee.app.live.match import LiveMatch
from referee.errors import InputError
from referee.match.scoresheet import Heading, team_names
from referee.rulebook.choosing import chosen_rules
from referee.store.record import SYNC_S
from referee.store.repository import MatchRepository
from referee.store.settings import Fixture, SettingsStore


class Succession:
    """One match after another. The settings name the current one, so that it is resumed after a power cut."""

    def __init__(self, repository: MatchRepository, store: SettingsStore, filming: Filming) -> None:
        self._repository, self._store, self._filming = repository, store, filming
        self._warn = repository.warn
        self.current: LiveMatch | None = None
        self._unsaved: list[LiveMatch] = []
        """Earlier matches that are kept open until the disk has room for the rest of them."""
        self._caught_up_s = 0.0

    def named(self, name: str) -> LiveMatch | None:
        """The current match, if it is that one."""
        return self.current if self.current and self.current.folder.name == name else None

    def resume(self) -> LiveMatch | None:
        """Takes up the last match. One that will not open is left alone: at boot there is nobody to ask."""
        name = self._store.settings.match
        if name is not None and (folder := self._repository.path / name).exists():
            try:
                self.current = LiveMatch.resume(folder, self._repository, self._filming)
            except InputError as error:
                self._warn(str(error))
        return self.current

    def begin(self, fixture: Fixture, start: str) -> None:
        """Starts a match on the kept table. Any other is left as it stands."""
        if (calibrated := self._store.calibrated) is None:
            raise InputError("The table has not been calibrated yet.")
        choices = chosen_rules(fixture.flags(), calibrated.table.game).choices
        names = team_names(fixture.names, calibrated.table)
        heading = Heading(calibrated.file, choices, start, names, solo=self._store.settings.manner.solo)
        match = LiveMatch(self._repository.begin(heading), self._repository, self._filming)
        if self.current:
            self._put_away(self.current)
        self._store.change(fixture=fixture, match=match.folder.name)
        self.current = match

    def amend(self, match: LiveMatch, heading: Heading) -> None:
        """Gives a match another heading. A team that is renamed keeps its new name in the next match."""
        match.take_up()
        old_names = {team: each.name for team, each in match.teams.items()}
        match.amend(heading)
        for team, kit in match.table.kits.items():
            if (new := heading.names[team]) != old_names[team]:
                self._rename_in_fixture(old_names[team], "" if new == kit.colour_name else new)

    def forget(self) -> None:
        """Closes the current match, and leaves none."""
        if self.current:
            self._filming.cut()
            self.current.close()
            self.current = None
            self._store.change(match=None)

    def catch_up_now_and_then(self, is_over: bool) -> None:
        """Stores what a full disk held back, of matches in which nothing more happens to prompt it."""
        if time.monotonic() - self._caught_up_s < SYNC_S:
            return
        self._caught_up_s = time.monotonic()
        for match in [match for match in self._unsaved if match.catch_up()]:
            self._unsaved.remove(match)
            match.close()
            self._warn(f"The match {match.folder.name} is all saved now.")
        if self.current and is_over:
            self.current.catch_up()

    def close(self) -> None:
        """Closes every record. The current match is still the one to resume."""
        self._filming.cut()
        for match in filter(None, (*self._unsaved, self.current)):
            if not match.catch_up():
                self._warn(f"Some of the match {match.folder.name} could not be saved, and is lost.")
            match.close()
        self._unsaved = []

    def _put_away(self, match: LiveMatch) -> None:
        self._filming.cut()
        if match.catch_up():
            match.close()
        else:
            self._unsaved.append(match)
            self._warn(
                f"The match {match.folder.name} is not all saved yet. Make room on the disk before "
                "you switch the referee off."
            )

    def _rename_in_fixture(self, old: str, new: str) -> None:
        """Renames the next match's team, found by name since calibrating again may have swapped the sides."""
        fixture, calibrated = self._store.settings.fixture, self._store.calibrated
        for team, kit in calibrated.table.kits.items() if calibrated else ():
            if (fixture.names.get(team, "").strip() or kit.colour_name) == old:
                self._store.change(fixture=fixture.model_copy(update={"names": fixture.names | {team: new}}))
