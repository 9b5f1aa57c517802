"""8-bit products and layers, for each instruction set."""
