"""COPA's hypergraph and its partition."""
