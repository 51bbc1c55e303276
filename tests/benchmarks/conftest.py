import shutil

import pytest

from benchmarks.matchsim import hand


@pytest.fixture
def hand_mesh():
    if not (hand.CACHE.exists() or shutil.which("npm")):
        pytest.skip("the simulator's hand is fetched with npm")
