"""Finds and uses the symmetries of games and graphs."""
