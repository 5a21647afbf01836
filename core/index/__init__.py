"""Codes become candidates."""
