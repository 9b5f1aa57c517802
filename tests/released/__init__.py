"""What release 0.1.0 saved and what its docs showed. Later versions must pass these tests as they stand."""
