"""A real session, whose frames come from a test's own generator as fast as they are taken."""

from contextlib import closing
from functools import cache
from unittest.mock import create_autospec

from referee.app.live.fit.budget import TimeBudget
from referee.app.live.fit.trial import Costs
from referee.app.live.session import Session
from referee.app.live.signals import Signals, Terminal, Warnings
from referee.hardware.lights import Lights
from referee.hardware.voice import Voice
from referee.rules import Input, InputKind
from referee.store.layout import RECORD
from referee.store.record import read_record
from referee.store.settings import Home
from referee.table.file import table_content
from referee.table.markings import Game
from referee.table.pieces import Team
from referee.video.feed import FeedState, FeedStatus
from tests.scenery import CAMERA, plain_table
from tests.video.live import flat

FULL, SMALL = (1920, 1080), (1280, 720)


@cache
def plain(game=Game.FOOTBALL):
    table = plain_table(game)
    return table, None, table_content(table)


def budget(size_px, judging_ms, video_ms, cores=4, halved_ms=None):
    return TimeBudget(
        size_px,
        Costs(0.001, judging_ms / 1000, (halved_ms or judging_ms) / 1000, 0.001, video_ms / 1000),
        cores,
    )


def blank(t, level=100):
    """It fits the plain table, but has no pitch in it."""
    return flat(t, level, CAMERA.size_px)


class ScriptedFeed:
    """The script runs on the refereeing thread. What it asks for is done before the frame that it yields."""

    latest = None

    def __init__(self):
        self.script, self.t, self.state = iter(()), 0.0, FeedState.OPENING

    @property
    def status(self):
        return FeedStatus(self.state, 0.0, 0, None if self.state is FeedState.LIVE else "It is unplugged.")

    def next(self, timeout_s):
        try:
            frame = next(self.script)
        except StopIteration:
            self.state = FeedState.ENDED
            return None
        if frame:
            self.t, self.state = frame.t, FeedState.LIVE
        return frame

    def now(self):
        return self.t

    def start(self):
        pass

    def close(self):
        pass


class Evening:
    def __init__(self, folder, feed=None, calibrated=None):
        self.voice, self.lights, self.terminal = (
            create_autospec(kind, instance=True) for kind in (Voice, Lights, Terminal)
        )
        self.warnings, self.feed = [], feed or ScriptedFeed()
        signals = Signals(self.voice, self.lights, Warnings(self.warnings.append), self.terminal)
        self.session = Session(Home(folder), self.feed, signals)
        if self.session.board.table is None:
            self.session.wait_for(self.session.use_table(*(calibrated or plain())))

    @property
    def match(self):
        return self.session.board.match

    @property
    def folder(self):
        return self.session.home.matches / self.match.name

    @property
    def notices(self):
        return [given.args[0] for given in self.voice.notice.call_args_list]

    def start(self, start="play:home", fixture=None):
        self.session.wait_for(self.session.start_match(fixture, start))
        return self

    def tell(self, kind, team=Team.HOME, **fields):
        return self.session.wait_for(self.session.tell(Input(0.0, kind, team, **fields)))

    def press(self, press):
        self.session.wait_for(self.session.press(press))

    def end_the_match(self):
        self.tell(InputKind.CLOCK, clock_s=1.0, period=2)
        self.tell(InputKind.END_PERIOD)
        assert self.match.over

    def play(self, script=()):
        self.feed.script = iter(script)
        with closing(self.session):
            self.session.run(until_feed_ends=True)
        return self


def entries_in(folder):
    return read_record(folder / RECORD, lambda words: None).entries


def calls_in(folder):
    return [worded for entry in entries_in(folder) for worded in entry.calls]
