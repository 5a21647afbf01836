"""One reader for each kind of metadata, and how their answers are combined."""
