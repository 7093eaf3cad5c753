"""The only importers of python-sat and OR-Tools."""
