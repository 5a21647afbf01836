"""Bhowmik, González, Gouet-Brunet, Pedrini and Bloch: the fused inverted multi-index."""
