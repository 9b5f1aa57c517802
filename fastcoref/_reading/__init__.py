"""From a caller's text, tokens and hints to the token array."""
