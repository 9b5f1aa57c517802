"""The compiled kernels, built from csrc/. Nothing here is public."""
