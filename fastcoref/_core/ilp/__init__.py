"""The solver of the joint program."""
