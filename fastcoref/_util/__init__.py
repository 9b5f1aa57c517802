"""Helpers that know nothing of coreference."""
