"""`solve`: runs engines on a ladder of claims, and has the verifier check what they find."""
