"""Measuring the referee: its accuracy on simulated footage, and its speed."""
