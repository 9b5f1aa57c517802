"""The token array, hashing and the treebanks' symbols."""
