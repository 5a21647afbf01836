"""One reader for each kind of picture file."""
