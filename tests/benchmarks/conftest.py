import shutil

import moderngl
import pytest

from benchmarks.matchsim import hand


@pytest.fixture
def hand_mesh():
    if not (hand.CACHE.exists() or shutil.which("npm")):
        pytest.skip("the simulator's hand is fetched with npm")


@pytest.fixture
def opengl():
    try:
        moderngl.create_standalone_context(backend="egl").release()
    except Exception as error:  # ModernGL raises nothing narrower.
        pytest.skip(f"Filming needs Mesa's OpenGL ({error}). See benchmarks/README.md.")
