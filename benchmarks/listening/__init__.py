"""How well the referee hears the players, on synthetic voices in a simulated room."""
