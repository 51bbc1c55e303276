"""Fits the picture's size and rate to the computer.

`trial` times the work at start-up, `budget` chooses by that, and `governor` steps down if frames are lost.
"""
