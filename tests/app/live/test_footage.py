"""A rendered clip through the live session."""

from referee.app.live import session
from referee.rules import CallKind
from referee.table.file import load_table
from referee.table.pieces import BALL, Team
from referee.video.recording import Recording
from tests.app.live.rig import Evening, calls_in
from tests.samples import FOOTAGE, table_file

CLIPS = FOOTAGE / "football-webcam"


def test_a_corner_is_called_as_review_calls_it_and_its_ghost_confirms(referee, tmp_path, monkeypatch):
    monkeypatch.setattr(session, "BOARD_EVERY_S", 0.0)
    table = load_table(table_file(CLIPS.name))
    evening, ball_there = Evening(tmp_path / "home", calibrated=[table]).start(), []

    def note_the_ghost():
        if evening.match.calls and evening.match.calls[-1].decision.call.kind is CallKind.CORNER:
            ball_there.extend(ghost.there for ghost in evening.match.ghosts if ghost.piece == BALL)

    evening.session.subscribe(note_the_ghost)
    with Recording(CLIPS / "corner.mp4") as recording:
        evening.play(frame.copy() for frame in recording)
    flags = "--table", evening.session.home.table, "--start", "play:home", "--out", tmp_path / "review"
    assert referee("review", CLIPS / "corner.mp4", *flags, "--no-report").status == 0

    live = calls_in(evening.folder)
    assert live == calls_in(tmp_path / "review")
    rulings = [(decision.call.kind, decision.call.team) for decision, _ in live]
    assert {(CallKind.CORNER, Team.HOME), (CallKind.FREE_KICK, Team.AWAY)} <= set(rulings)
    assert [
        (given.args[0].kind, given.args[0].team) for given in evening.voice.call.call_args_list
    ] == rulings
    assert (ball_there[0], True in ball_there) == (False, True)
    assert evening.match.pictures.of_call(live[-1].decision).startswith(b"\xff\xd8")
    assert evening.warnings == []
