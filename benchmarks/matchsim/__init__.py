"""Simulated table football and table rugby: bots play with rigid bodies, and are filmed with their hands.

It shares no code with the referee, so that it cannot share the referee's mistakes. Lengths are millimetres,
masses grams and times seconds. See benchmarks/README.md.
"""
