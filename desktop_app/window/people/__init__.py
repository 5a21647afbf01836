"""The People page: everyone in the photos, one person's faces, and the questions about them."""
