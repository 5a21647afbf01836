"""The two passes, their workers and their progress."""
