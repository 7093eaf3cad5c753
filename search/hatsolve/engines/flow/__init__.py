"""Maximum flows, for players who see everyone."""
