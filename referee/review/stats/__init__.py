"""Figures about a match, worked out from its record alone."""

from referee.review.stats.figures import HeatMap, Outcome, Row, Shot, Statistics, Unit
from referee.review.stats.summary import statistics

__all__ = ["HeatMap", "Outcome", "Row", "Shot", "Statistics", "Unit", "statistics"]
