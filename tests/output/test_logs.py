import io
from dataclasses import replace

from referee.output.logs import TrackLog
from referee.table.geometry import Point
from referee.table.pieces import BALL, Outline, Position
from referee.table.sighting import Motion, Seen, Sighting
from tests.scenery import BLUE_TWO, RED_NINE, line_up, still


def rows(*frames):
    file = io.StringIO()
    log = TrackLog(file)
    for t, pieces in enumerate(frames):
        log.record(Sighting(t, pieces))
    return file.getvalue().splitlines()


def test_still_pieces_get_one_row_each():
    assert rows(line_up(), line_up()) == [
        "t,piece,team,x,y,sigma_mm,heading_deg",
        "0.000,ball,ball,0.00,0.00,0.30,",
        "0.000,h9,home,-40.00,0.00,0.30,",
        "0.000,a2,away,150.00,60.00,0.30,",
    ]


def test_a_new_position_gets_a_row_but_being_hidden_does_not():
    before = line_up()
    after = {**before, RED_NINE: still(-25.0, 3.0), BALL: replace(before[BALL], motion=Motion.HIDDEN)}
    assert rows(before, after)[4:] == ["1.000,h9,home,-25.00,3.00,0.30,"]


def test_a_piece_that_leaves_gets_an_empty_row_and_a_full_one_on_its_return():
    without = {piece: seen for piece, seen in line_up().items() if piece != BLUE_TWO}
    assert rows(line_up(), without, without, line_up())[4:] == [
        "1.000,a2,away,,,,",
        "3.000,a2,away,150.00,60.00,0.30,",
    ]


def test_an_oval_ball_has_a_heading():
    oval = Seen(Position(Point(1, 2), Outline(22, 14), 0.5, -0.7854), Motion.STILL, 0.0)
    assert rows({BALL: oval})[1] == "0.000,ball,ball,1.00,2.00,0.50,135"
