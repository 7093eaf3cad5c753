"""Finds where the losing lemmas apply. docs/lemmas.md states them."""
