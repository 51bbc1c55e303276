"""How each call is spoken. `hardware.voice` plays it."""
