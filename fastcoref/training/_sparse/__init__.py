"""Trains the papers' scorers and tunes their decoders."""
