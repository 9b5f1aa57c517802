"""The distilled network: its inputs, states, candidates and links."""
