"""How fast Lookalike is, beside its baselines and as a library grows."""
