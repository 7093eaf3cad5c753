"""Local search and annealing."""
