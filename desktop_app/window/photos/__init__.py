"""The listed photos, their thumbnails and selection, and the commands that act on them."""
