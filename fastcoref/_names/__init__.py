"""The bare names in a text, and what a cluster is called."""
