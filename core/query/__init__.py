"""The search language: parsing, filters and completion."""
