"""Stops what the Pi camera still adapts to the scene once its exposure and colour are locked.

The stock tunings bend the contrast to each frame's histogram, and the lens's colour shading to what is in
view, so an arm over the table would change the look of every piece. No control turns either off.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

SEARCH_PATH = "LIBCAMERA_IPA_CONFIG_PATH"
"""Names the folders in which libcamera looks for a sensor's tuning before it looks in its own."""
STOCK = (Path("/etc/libcamera/ipa"), Path("/usr/local/share/libcamera/ipa"), Path("/usr/share/libcamera/ipa"))
STEADY = {"rpi.contrast": {"ce_enable": 0}, "rpi.alsc": {"n_iter": 0}}
"""The gamma curve and the lens's measured shading still apply."""


@contextmanager
def steady_tuning() -> Iterator[None]:
    """Gives steady tunings to a camera manager that starts within it, as listing the cameras makes it.

    Only that manager can say which sensor is fitted, and it reads the tuning as it starts. So every sensor's
    tuning is made steady, and libcamera is left to choose.
    """
    before = os.environ.get(SEARCH_PATH, "")
    folders = [*(Path(name) for name in before.split(os.pathsep) if name), *STOCK]
    tunings = {file.relative_to(each): file for each in folders[::-1] for file in each.glob("rpi/*/*.json")}
    with TemporaryDirectory(prefix="referee-tuning-") as steady:
        for name, file in tunings.items():
            # libcamera forgives faults that JSON does not, and will find such a file where it is.
            with suppress(ValueError):
                _copy_steady(file, Path(steady, name))
        os.environ[SEARCH_PATH] = f"{steady}{os.pathsep}{before}"
        try:
            yield
        finally:
            os.environ[SEARCH_PATH] = before


def _copy_steady(source: Path, target: Path) -> None:
    tuning = json.loads(source.read_bytes())
    # The first format has no list, and names the algorithms at its top.
    for algorithms in tuning.get("algorithms", [tuning]):
        for name in STEADY.keys() & algorithms.keys():
            algorithms[name] |= STEADY[name]
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(json.dumps(tuning), encoding="utf-8")
