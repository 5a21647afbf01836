"""One reader for each kind of metadata."""
