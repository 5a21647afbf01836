"""The viewer page, and the details pane that shows the same photo."""
