"""What is worked out for each photo. registry.py lists the analysers."""
