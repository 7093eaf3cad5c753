"""The kernel, which decides what is true, and its library of lemmas. Nothing here loads a solver."""
