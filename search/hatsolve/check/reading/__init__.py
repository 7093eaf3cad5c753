"""The reader of result files."""
