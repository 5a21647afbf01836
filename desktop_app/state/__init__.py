"""What the window shows and remembers, with no Qt."""
