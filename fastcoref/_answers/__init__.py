"""What users take away from a result. Each answer reads the result's arrays, and runs no model."""
