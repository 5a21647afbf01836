"""Finds copies, confirms them, and decides which can be trashed without loss."""
