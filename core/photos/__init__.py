"""A file becomes upright sRGB pixels and metadata; walking folders."""
