"""Counts, samples, completes and classifies Latin hypercubes."""
