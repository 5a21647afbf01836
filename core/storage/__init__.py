"""The catalogue and the index files. All SQL is here."""
