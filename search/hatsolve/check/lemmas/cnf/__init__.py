"""Every formula that the verifier refutes, and the checkers of refutations."""
