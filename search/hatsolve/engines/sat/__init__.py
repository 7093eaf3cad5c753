"""SAT and CP on the verifier's encoding."""
