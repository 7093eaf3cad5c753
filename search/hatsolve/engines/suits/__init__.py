"""Latin and lopsided strategies for the N-suit game."""
