"""Looking: the grid, the viewer, the details and what can be done with photos."""
