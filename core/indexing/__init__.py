"""A run of the indexer: its backlog, worker processes and progress."""
