"""The values that every stage shares: geometry, pieces, markings, the camera and the table file.

Start with `geometry` and `pieces`. `table` is what calibration learns, `file` stores it, `sighting` is what
vision reports, and `line_up` tests whether the teams are lined up.
"""
