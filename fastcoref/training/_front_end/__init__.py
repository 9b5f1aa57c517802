"""Trains the tokenizer, the sentence splitter, the parser and the marks."""
