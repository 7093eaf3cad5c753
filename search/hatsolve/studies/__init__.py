"""Questions about many games or many strategies: the census, frontiers, counts and comparisons."""
