"""Explicit strategies, as rules."""
