"""Hashed feature templates and their weights."""
