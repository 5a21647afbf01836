"""General widgets, dialogs and the theme. Nothing here imports a feature."""
