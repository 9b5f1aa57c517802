"""Training of the tagger and dependency parser. It needs PyTorch, but for treebank.py and vocabulary.py."""
