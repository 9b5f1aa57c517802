"""What rewriting and passages read of a result."""
