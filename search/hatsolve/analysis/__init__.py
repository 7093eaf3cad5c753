"""Counts, compares and plays strategies."""
