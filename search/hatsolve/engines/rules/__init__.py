"""Textbook rules, the bounds that match them, and rules on counts."""
