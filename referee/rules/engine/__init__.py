"""The state machine that both games run on, and the parts that judges are made of."""
