"""What can be said of a file without its data."""
