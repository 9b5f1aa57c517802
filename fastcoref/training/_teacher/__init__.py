"""A pretrained transformer that learns a corpus, and then labels other text for an encoder."""
