"""Keeping the library: folders, indexing, the model, problems and duplicates."""
