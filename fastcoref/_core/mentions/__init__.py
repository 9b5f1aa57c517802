"""Candidate heads, their attributes and their shortlists."""
