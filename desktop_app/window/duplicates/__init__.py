"""The duplicates page: groups of copies, and the choice of which to trash."""
