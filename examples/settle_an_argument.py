"""Referee a bundled clip, overrule the call, and export the result.

python examples/settle_an_argument.py [OUT]
"""

import sys
from pathlib import Path

import referee

clips = Path(__file__).parents[1] / "sample_footage" / "football-pi"
out = Path(sys.argv[1] if len(sys.argv) > 1 else "referee-demo/example")

table = out / "club.table"
referee.calibrate_table(
    clips / "setup.mp4", table, game="football", length_mm=1220, width_mm=740, camera_height_mm=1330
)
# A corrected match is replaced only by force, and an earlier run will have left one.
match = referee.review_video(
    clips / "goal.mp4",
    out / "example-match",
    table=table,
    start="play:away",
    names=("Rovers", "City"),
    force=True,
)

goal = next(call for call in match.calls if call.kind == "goal")
print(goal.words, match.score)

match.correct(goal.number, "play_on")
print("After the overrule:", match.score)

match.export("calls-csv", out / "calls.csv")
print("The report is", match.folder / "index.html")
