"""The table card: one sheet to print, of what to press and how we read the rules.

In the code it is the *crib*, since calibration has a card of its own. `contents` gathers it from the rule
book and the controls, and `page` lays it out. It stands above `output` because the keys are in `hardware`.
"""
