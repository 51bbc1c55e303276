"""How often the referee is right on simulated footage, and on takes that were never filmed."""
