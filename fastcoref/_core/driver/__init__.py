"""The order of the stages, and a whole batch of texts in one call."""
