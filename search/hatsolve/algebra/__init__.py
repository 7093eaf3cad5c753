"""Groups, Latin arrays and formulas over them."""
