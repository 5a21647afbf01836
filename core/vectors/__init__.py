"""Quantisers, the code scan, the inverted multi-index and geometric verification."""
