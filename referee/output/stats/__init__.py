"""Figures about a match, worked out from its record alone."""

from referee.output.stats.figures import HeatMap, Outcome, Row, ShotAtGoal, Statistics, Unit
from referee.output.stats.summary import statistics

__all__ = ["HeatMap", "Outcome", "Row", "ShotAtGoal", "Statistics", "Unit", "statistics"]
