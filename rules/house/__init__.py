"""House games, which are data read from a file."""
