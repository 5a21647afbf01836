"""The systems of Douze et al. and Bhowmik et al. as published, and their tables."""
