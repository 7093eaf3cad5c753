"""Finds the shortest description of a strategy, and checks it against the tables."""
