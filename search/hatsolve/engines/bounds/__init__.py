"""Bounds and wins that need no search."""
