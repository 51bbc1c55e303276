"""Calibration: a set-up picture and a tape measure become a `Table`.

Start with `setup.calibrate`. It fits the camera and the markings (`pitch`), then learns the teams and the
ball (`kits`). `footage` does the same for a recording, in which the line-up has first to be found.
"""
