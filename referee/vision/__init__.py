"""Vision: frames in, a `Sighting` of every piece out.

Start with `tracker`, which runs three steps on each frame. `camera` finds the pose. `detection` has the
background model, the foreground and the detector. `tracking` has the motion model and the data association.
"""
