"""What grammar or the text leaves in no doubt, between the scorer and the decoder."""
