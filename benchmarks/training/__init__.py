"""Makes the trained files in resources/."""
