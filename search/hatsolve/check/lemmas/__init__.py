"""A file for each family of lemmas. One is trusted only for results that name one of its kinds."""
