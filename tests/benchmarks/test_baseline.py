"""Accuracy on lifelike play may not fall. When it rises, run `python -m benchmarks.accuracy.baseline`."""

import json

from benchmarks.accuracy.baseline import LIMITS, measure
from benchmarks.accuracy.figures import shortfalls


def shortfalls_of(name, cache):
    return shortfalls(measure(name, cache), json.loads(LIMITS.read_text())[name])


def test_filmed_football_is_refereed_as_well_as_ever(tmp_path):
    assert shortfalls_of("filmed football", tmp_path) == []


def test_unfilmed_rugby_is_refereed_as_well_as_ever(tmp_path, hand_mesh):
    assert shortfalls_of("unfilmed rugby", tmp_path) == []
