"""From characters to tokens, sentences and trees."""
