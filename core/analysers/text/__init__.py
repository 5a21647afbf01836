"""The terms of a photo's names, captions and tags."""
