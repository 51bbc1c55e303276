"""The state machine that both games run on, and the parts that judges are made of.

`machine.step` takes each event. `turns` decides what sort of flick it belongs to, and `dispatch` puts it to
the judges. A judge is a function from a `Scene` (`judging`) to a `Ruling` (`rulings`). `state` is all that is
kept.
"""
