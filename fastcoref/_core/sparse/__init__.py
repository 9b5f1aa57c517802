"""The papers' features: the scores of heads, links, clusters and boundaries."""
