"""Turns a result into a Lean theorem. Nothing here is trusted: only the statement and Lean are."""
