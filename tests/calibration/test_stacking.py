import numpy as np

from referee.calibration.setup import stacked
from tests.staging.studio import FOOTBALL_STUDIO as STUDIO
from tests.staging.studio import noisy, shifted


def test_frames_from_a_swaying_camera_stack_as_sharply_as_the_first():
    photo = STUDIO.photo()
    frames = [shifted(photo, right, down) for right, down in ((0, 0), (1, 2), (2, 3), (-1, 2), (2, -2))]
    stack = stacked(list(noisy(frames, 2)))
    for plane in "yuv":
        errors = np.abs(getattr(stack, plane).astype(int) - getattr(photo, plane))[8:-8, 8:-8]
        assert np.percentile(errors, 99.9) < 10
