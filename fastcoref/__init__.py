"""Fast English coreference resolution: raw text in, clusters of mentions out."""
