"""Settles a game through smaller ones."""
