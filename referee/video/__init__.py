"""Video: files and cameras become `Frame`s with timestamps.

Start with `frame`. `footage` reads a match's files, each through `recording`. `feed` reads a live camera from
`sources`, and `recorder` saves what it sees.
"""
