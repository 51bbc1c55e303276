import time

import pytest

from referee.hardware.microphone.words import Spoken, Word
from referee.rules import Input, InputKind
from referee.table import Game
from tests.app.live.rig import Evening, blank, entries_in, plain
from tests.app.live.test_replay import pieces, under_way  # noqa: F401


def say(evening, word, ago_s=0.0):
    evening.session.wait_for(evening.session.hear(Spoken(time.monotonic() - ago_s, Word(word))))


@pytest.mark.usefixtures("pieces")
def test_a_word_is_dated_to_when_it_was_said_and_gets_the_tone_if_it_makes_sense(tmp_path):
    evening = under_way(tmp_path, Game.RUGBY)

    def script():
        yield from (blank(0.0), blank(2.0))
        evening.voice.reset_mock()
        say(evening, "onside")
        say(evening, "kicking", ago_s=30.0)
        assert evening.voice.method_calls == []
        say(evening, "passing", ago_s=1.0)
        declared = evening.match.state.ledger.declaration
        assert (declared.kind, declared.team, evening.voice.acknowledge.call_count) == ("passing", "home", 1)
        assert 0 < declared.t <= 1.0
        evening.tell(InputKind.UNDO)
        assert evening.match.state.ledger.declaration is None
        say(evening, "ref")
        assert evening.match.opinion
        say(evening, "replay")
        assert evening.match.replay

    evening.play(script())
    told = [entry.happening for entry in entries_in(evening.folder)]
    assert InputKind.PASSING in [said.kind for said in told if isinstance(said, Input)]


def test_with_no_match_nothing_is_heard(tmp_path):
    evening = Evening(tmp_path, calibrated=plain())
    evening.voice.reset_mock()
    for word in Word:
        say(evening, word)
    assert (evening.voice.method_calls, evening.warnings) == ([], [])
    evening.play()
