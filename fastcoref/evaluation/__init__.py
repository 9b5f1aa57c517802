"""Scoring a resolver's clusters against gold ones."""
