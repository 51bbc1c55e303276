"""Frames become sightings of the pieces."""
