"""Frames with timestamps."""
