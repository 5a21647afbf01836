"""The current search, and the ways to enter one: the field, a drop or a paste."""
