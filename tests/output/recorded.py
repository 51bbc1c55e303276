"""Histories of matches that were staged in the rules' notation."""

from dataclasses import replace
from functools import cache

from referee.match.scoresheet import Heading
from referee.output.stats import Unit, statistics
from referee.store.transcript import Transcript
from referee.table.file import table_content
from referee.table.markings import Game
from tests.rules import notation
from tests.rules.pitches import football_pitch, rugby_pitch
from tests.rules.players import Players
from tests.scenery import plain_table


@cache
def _table_file(game):
    pitch = football_pitch() if game is Game.FOOTBALL else rugby_pitch()
    return table_content(replace(plain_table(game), pitch=pitch))


def recorded(match, start, names=notation.NAMES):
    rules = match.state.rules
    match.umpire.writer = Transcript.begin(Heading(_table_file(rules.game), rules.choices, start, names))
    return match


def football(start="play:home", names=notation.NAMES, **details):
    return recorded(notation.football(start, **details), start, names)


def rugby(start="play:home", **details):
    return recorded(notation.rugby(start, **details), start)


def history_of(match):
    return match.umpire.writer.history()


class _RecordedPlayers(Players):
    def send(self, happening):
        if self.umpire.writer is None:
            recorded(self, "kick_off:home")
        return super().send(happening)


def simulated(seed, turns, **chances):
    """The seed picks the rule set, its options and its level."""
    players = _RecordedPlayers(seed, **chances)
    for _ in range(turns):
        players.take_a_turn()
    return players


def figures(match):
    return {row.name: (row.home, row.away) for row in statistics(history_of(match)).rows}


def counts(match):
    """Those that are not nought for both sides."""
    rows = (row for row in statistics(history_of(match)).rows if row.unit is Unit.COUNT)
    return {row.name: (row.home, row.away) for row in rows if row.home or row.away}
