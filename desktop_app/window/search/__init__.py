"""Asking: the search field, its history, saved searches and taught concepts."""
