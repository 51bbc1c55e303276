import pytest

from tests.play.sightings import Eye


@pytest.fixture(params=[30, 50], ids="{} fps".format)
def eye(request):
    return Eye(fps=request.param, seed=request.param)
