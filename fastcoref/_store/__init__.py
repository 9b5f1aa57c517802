"""What is kept on disk: model files, their settings, and gazetteers."""
