"""The verifier and the certificates it checks. Nothing here loads a solver."""
