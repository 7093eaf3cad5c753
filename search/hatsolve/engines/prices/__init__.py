"""Losses by bounds and prices on the parts of a small game."""
