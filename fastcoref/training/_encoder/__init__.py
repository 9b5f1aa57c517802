"""Trains the distilled encoders, on PyTorch."""
