"""Fits the confidences of links and of replacements."""
