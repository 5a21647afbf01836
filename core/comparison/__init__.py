"""Compares two pictures pixel by pixel, to tell a copy from a different picture."""
