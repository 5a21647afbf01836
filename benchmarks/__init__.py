"""Measurements, and the training of resources/."""
