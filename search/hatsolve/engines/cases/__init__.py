"""Bounds on a chance: LP duals, covers and branching."""
