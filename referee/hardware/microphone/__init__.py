"""Hearing the players' words, offline. No sound is kept.

`remarks` finds a word or two between pauses, `recogniser` says which word it is by asking the speech `model`,
and `meanings` what it asks for at that moment. Live, `microphone` has all but the last done by a process of
their own, `__main__`.
"""
