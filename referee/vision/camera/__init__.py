"""Where the camera is in each frame, and the plan view that it gives of the table.

Start with `pose_tracker`. It follows small movements with `stabiliser` and recovers from knocks with
`realign`. `plan` reads the rectified view out of a frame.
"""
