"""Compares verified claims with the constructions and the known bounds."""
