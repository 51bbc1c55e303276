import numpy as np
import pytest

from referee.vision.camera.lines import Paint

PAINT = Paint(width_mm=2.6, blur_mm=0.9)
OFFSETS = PAINT.offsets(5.0)


@pytest.mark.parametrize("middle_mm", [-3.3, 0.0, 0.21, 4.74])
def test_a_faint_line_on_the_edge_of_a_stripe_is_not_dragged_aside(middle_mm):
    profile = (100 + 15 * PAINT.shape(OFFSETS - middle_mm) + 5 * PAINT.shade(OFFSETS - middle_mm))[None]
    assert PAINT.middles(profile, PAINT.contrast(profile).argmax(1)) == pytest.approx([middle_mm], abs=0.03)


def test_the_edge_of_an_arm_has_no_contrast():
    assert PAINT.contrast(100 + 60 * PAINT.shade(OFFSETS)[None]).max() == pytest.approx(0, abs=1e-6)


def test_bare_cloth_has_no_middle():
    assert np.isnan(PAINT.middles(np.full((1, len(OFFSETS)), 100.0), np.array([len(OFFSETS) // 2]))).all()
