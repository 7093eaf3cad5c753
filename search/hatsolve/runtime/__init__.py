"""Worker processes, executors, and searches that pause."""
