"""SigLIP 2, which turns pictures and texts into embeddings."""
