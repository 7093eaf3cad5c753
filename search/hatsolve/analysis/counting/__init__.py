"""Methods that count and list winning strategies."""
