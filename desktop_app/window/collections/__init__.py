"""What the user keeps in the library: saved searches and taught concepts."""
