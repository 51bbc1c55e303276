"""Sightings become events: flicks, touches, crossings and placings."""
