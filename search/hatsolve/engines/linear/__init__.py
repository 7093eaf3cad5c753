"""Searches for affine guesses, beyond those of the SAT engine."""
