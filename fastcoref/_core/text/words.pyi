"""The closed word classes, for the other kernels only."""
