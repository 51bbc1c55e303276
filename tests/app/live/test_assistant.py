"""An assistant, at a table where a test says what happened."""

import pytest

from referee.hardware.controls import Button, Command, Press
from referee.rules import CallKind, InputKind, Score
from referee.store.settings import Manner, Talk
from referee.table.markings import Game
from referee.table.pieces import Team
from tests.app.live.rig import Evening, blank, plain
from tests.rules.line_ups import goal, kick_off
from tests.rules.notation import football, rugby

pytestmark = pytest.mark.usefixtures("in_the_dark")

YES = Press(Team.HOME, Button.YES)


@pytest.fixture
def assisting(tmp_path, monkeypatch):
    """Starts a match, and gives it with a function that shows it the play that has been staged since."""
    evenings = []

    def start(staged):
        evening, events = Evening(tmp_path, calibrated=plain(Game(staged.state.rules.game))), []
        evening.session.wait_for(evening.session.set_manner(Manner(assistant=True, talk=Talk.QUIET)))
        evenings.append(evening.start())
        send = staged.send
        monkeypatch.setattr(staged, "send", lambda event: events.append(event) or send(event))
        monkeypatch.setattr("referee.match.pipeline.EventDetector.follow", lambda self, sighting: events)

        def show(_):
            evening.session._see(blank(staged.t))
            events.clear()
            evening.session.wait_for(evening.session.calls())

        evening.session._see(blank(0.0))
        return evening, show

    yield start
    for evening in evenings:
        evening.session.close()


def spoken(evening):
    calls = (args[0] for name, args, _ in evening.voice.method_calls if name in ("call", "answer"))
    return [(call.kind, call.sure) for call in calls]


def ask(evening):
    evening.session.wait_for(evening.session.ask(Command.ASK_REF))
    return evening.match.opinion


def test_a_foul_is_kept_from_voice_lights_and_board_until_it_is_asked_for(assisting):
    evening, show = assisting(table := football(h9=(-30, 0), a4=(-15, 15)))
    assert ask(evening) == "I have not seen a flick yet."
    show(table.flick("h9", "a4", "ball", ball=(50, 0)))
    match = evening.match
    assert (spoken(evening), evening.lights.call.call_count) == ([], 0)
    assert (match.on_show, match.opinion, match.prompt.words, match.ghosts) == (None, None, "", ())
    assert evening.lights.show.call_args.args[0] is None

    evening.press(YES)
    assert evening.match.opinion.startswith("Foul. Indirect free kick to")
    assert evening.match.opinion.endswith("I am sure.")
    assert (spoken(evening), evening.match.replay) == ([(CallKind.FREE_KICK, True)], None)
    assert evening.voice.answer.call_args.args[-1] == ("I am sure.",)
    assert evening.match.on_show.decision.call.kind is CallKind.FREE_KICK
    evening.press(YES)
    assert evening.match.replay.decision == evening.match.on_show.decision


def test_it_keeps_the_score_of_players_who_play_on_past_its_calls(assisting):
    evening, show = assisting(table := football(h9=(380, 0), ball=(410, 0), a4=(395, 15)))
    show(table.flick("h9", "a4", "ball", ball=(450, 0)))
    show(goal(table, "home"))
    assert (spoken(evening), evening.match.state.score) == ([(CallKind.GOAL, True)], Score(1, 0))
    show(kick_off(table, "away"))
    assert ask(evening).endswith("played the ball, and I saw nothing wrong. I am sure.")
    assert evening.voice.answer.call_args.args[-1] == ("I saw nothing wrong.", "I am sure.")
    evening.tell(InputKind.AWARD, award=CallKind.CORNER)
    assert (spoken(evening)[-1], evening.match.opinion) == ((CallKind.CORNER, True), None)


def test_a_question_cannot_be_answered_before_it_has_been_heard(assisting):
    evening, show = assisting(table := rugby())
    show(table.flick("h9", "ball", "ball>a4?"))
    assert (evening.match.question, spoken(evening)) == (None, [])
    evening.press(YES)
    assert evening.match.opinion.endswith("I am not sure.")
    assert evening.match.question
    evening.press(YES)
    assert [sure for _, sure in spoken(evening)] == [False, True]
