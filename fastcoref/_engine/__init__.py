"""The scorers, the decoders and the order of the stages."""
