"""A match's statistics, worked out from its record alone.

Start at `summary.statistics`. `counts` is the table of what is counted, and `figures` the shapes of the
result.
"""

from referee.output.stats.figures import HeatMap, Row, ShotAtGoal, ShotOutcome, Statistics, Unit
from referee.output.stats.summary import statistics
