"""Douze, Ramisa and Schmid: attributes and Fisher vectors."""
