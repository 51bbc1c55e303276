"""Multi-object tracking: which piece is which, from frame to frame.

Start with `piece_tracker`. Each `track` has a `motion_model`. `search` says where to run the detector,
`association` is the data association, and `lifecycle` starts and ends tracks.
"""
