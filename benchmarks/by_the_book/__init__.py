"""Simulated players who follow the rule books and press nothing, and the marking of the referee on them.

The players are written from the books and share no code with the judges. Correct them where a book proves
them wrong, and never to suit the referee.
"""
