"""Queries, ranking and the cut-off."""
