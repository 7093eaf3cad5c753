"""Trusted: errors, limits, deadlines, files, numbers and compiling."""
