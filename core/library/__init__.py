"""What is stored: the catalogue and the index files."""
