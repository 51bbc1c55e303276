import cv2

from referee.calibration.kits import learn_line_up
from referee.calibration.pieces import cover, find_round_blobs, without_lettering
from referee.video.frame import Frame
from referee.vision.camera.plan import Plan, Sheet
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO


def test_a_caption_in_the_set_up_picture_is_no_row_of_figures():
    picture = STUDIO.photo().rgb()
    cv2.putText(picture, "2024-03-09 19:48:08", (640, 640), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (255,) * 3, 2)
    plan = Plan(STUDIO.camera, Sheet.around(STUDIO.pitch), (0.0, 0.0))
    learnt = learn_line_up(Frame.from_rgb(0.0, picture), plan, STUDIO.pitch, STUDIO.base_mm, STUDIO.ball)
    assert [len(kit.portraits) for kit in learnt.kits.values()] == [6, 6]


def test_figures_in_a_close_row_are_not_lettering():
    row = {f"h{n}": (-100 - 26 * n, 100) for n in range(1, 7)}
    plan = Plan(STUDIO.camera, Sheet.around(STUDIO.pitch), (0.0, 0.0)).rgb(STUDIO.photo(row))
    assert len(without_lettering(find_round_blobs(cover(plan), STUDIO.pitch), plan)) >= len(row)
