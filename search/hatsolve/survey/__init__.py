"""The census of many graphs."""
