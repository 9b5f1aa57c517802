"""Learners for tables of hashed features."""
