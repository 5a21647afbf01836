"""How well faces are found and grouped, and how fast."""
