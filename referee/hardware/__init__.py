"""The Pi camera, speaker, lights and buttons."""
