"""How each call is spoken. `hardware.voice` plays it.

Start at `script.utterance_for`, which makes an `utterance` out of the recorded `phrases`.
"""
