"""Accuracy, measured through the engine's own search."""
