"""The results page: the grid of photos, its header and its scrollbar."""
