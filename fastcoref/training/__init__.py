"""Turns corpora into a model."""
