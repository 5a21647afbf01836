"""The network's embedding, attributes and patch codes."""
