"""Runs a query: each signal's evidence, the ranking and the cut-off."""
