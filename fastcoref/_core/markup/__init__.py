"""What a reader sees of Markdown and HTML."""
