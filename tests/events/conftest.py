import pytest

from tests.events.sightings import Eye


@pytest.fixture(params=[30, 50], ids="{} fps".format)
def eye(request):
    return Eye(fps=request.param, seed=request.param)
