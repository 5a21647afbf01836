"""The engine: no Qt, no printing."""
