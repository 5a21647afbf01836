"""Reads files: upright sRGB pixels, metadata, and which files make one photo."""
