"""Managing the library: its folders, indexing, the model and problem files."""
