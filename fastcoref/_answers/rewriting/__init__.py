"""Replaces pronouns by the names and descriptions that they stand for."""
