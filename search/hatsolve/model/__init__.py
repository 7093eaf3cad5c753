"""Trusted: games, goals, features, deals, strategies and restrictions."""
