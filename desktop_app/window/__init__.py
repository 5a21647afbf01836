"""The window: thin Qt views, and the controllers that join them to the engine."""
