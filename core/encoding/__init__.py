"""Descriptors become codes."""
